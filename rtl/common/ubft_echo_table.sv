// Holds the last `Depth` entries of each of several numbered series, and counts how many of them
// every witness has echoed unchanged.
//
// Stores append. A witness's echoes come in order, each after its original; one that differs ends
// that witness's count for good. Nothing here stops a store from overwriting a live entry.
// Each read port answers in the next cycle and holds its answer until its next read.
module ubft_echo_table
  import ubft_pkg::*;
#(
    parameter int Replicas = 3,
    parameter int Series   = 1,
    parameter int Depth    = 4,
    parameter int Width    = 8
) (
    input logic   clk_i,
    input logic   rst_ni,
    input count_t first_i,

    input  logic                 store_i,
    input  replica_t             store_series_i,
    input  logic     [Width-1:0] store_entry_i,
    output count_t               stored_o      [Series],

    input  logic                     echo_i,
    input  replica_t                 echo_series_i,
    input  replica_t                 echo_witness_i,
    input  count_t                   echo_number_i,
    input  logic         [Width-1:0] echo_entry_i,
    input  replica_set_t             witnesses_i   [Series],
    output count_t                   agreed_o      [Series],

    input  logic                 read_a_i,
    input  replica_t             read_a_series_i,
    input  count_t               read_a_number_i,
    output logic     [Width-1:0] read_a_entry_o,

    input  logic                 read_b_i,
    input  replica_t             read_b_series_i,
    input  count_t               read_b_number_i,
    output logic     [Width-1:0] read_b_entry_o,

    input  logic                 read_c_i,
    input  replica_t             read_c_series_i,
    input  count_t               read_c_number_i,
    output logic     [Width-1:0] read_c_entry_o
);
  typedef logic [$clog2(Series*Depth)-1:0] row_t;

  function automatic row_t row(replica_t series, count_t number);
    return row_t'(series * Depth + number % Depth);
  endfunction

  // Synthesis makes one block RAM copy per read port.
  logic [Width-1:0] entries_q[Series*Depth];
  logic [Width-1:0] original_q, echo_q;

  always_ff @(posedge clk_i) begin
    if (store_i) entries_q[row(store_series_i, stored_o[int'(store_series_i)])] <= store_entry_i;
    if (read_a_i) read_a_entry_o <= entries_q[row(read_a_series_i, read_a_number_i)];
    if (read_b_i) read_b_entry_o <= entries_q[row(read_b_series_i, read_b_number_i)];
    if (read_c_i) read_c_entry_o <= entries_q[row(read_c_series_i, read_c_number_i)];
    if (echo_i) begin
      original_q <= entries_q[row(echo_series_i, echo_number_i)];
      echo_q     <= echo_entry_i;
    end
  end

  typedef struct packed {
    replica_t series;
    replica_t witness;
    count_t   number;
  } vote_t;

  logic comparing_q, matched_q;
  vote_t compared_q, vote_q;

  always_ff @(posedge clk_i) begin
    matched_q <= 1'b0;
    if (rst_ni && comparing_q) begin
      matched_q <= echo_q == original_q;
      vote_q    <= compared_q;
    end
    comparing_q <= rst_ni && echo_i;
    if (echo_i) compared_q <= '{echo_series_i, echo_witness_i, echo_number_i};
  end

  for (genvar s = 0; s < Series; s++) begin : gen_series
    count_t stored_q;
    count_t echoed_q[Replicas];

    assign stored_o[s] = stored_q;

    always_ff @(posedge clk_i) begin
      if (!rst_ni) begin
        stored_q <= first_i;
        for (int witness = 0; witness < Replicas; witness++) echoed_q[witness] <= first_i;
      end else begin
        if (store_i && store_series_i == s) stored_q <= stored_q + 1;
        if (matched_q && vote_q.series == s) begin
          if (vote_q.number == echoed_q[int'(vote_q.witness)]) begin
            echoed_q[int'(vote_q.witness)] <= vote_q.number + 1;
          end
        end
      end
    end

    ubft_unanimity #(
        .Replicas(Replicas)
    ) u_agreed (
        .clk_i,
        .rst_ni,
        .first_i,
        .own_i   (stored_q),
        .voters_i(witnesses_i[s]),
        .votes_i (echoed_q),
        .count_o (agreed_o[s])
    );
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (rst_ni && echo_i) begin
      echo_follows_original : assert (ahead(stored_o[int'(echo_series_i)], echo_number_i));
    end

  stores_during_an_echo : cover property (@(posedge clk_i) rst_ni && store_i && echo_i);
`endif
endmodule
