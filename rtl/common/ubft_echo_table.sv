// Holds the last `Depth` entries of each of several numbered series, and counts how many of them
// every witness has echoed unchanged.
//
// A store counts only if it is its series' next. A witness's echoes come in order; one that differs
// ends that witness's count, until the floor passes it. Both counts jump up to the floor, and
// `restart_i` takes them back to it. Nothing here stops a store from overwriting a live entry.
// Shelves past the `Series` are plain storage. Each read port answers in the next cycle, and holds
// its answer until its next read.
module ubft_echo_table
  import ubft_pkg::*;
#(
    parameter int Replicas = 3,
    parameter int Series   = 1,
    parameter int Shelves  = Series,
    parameter int Depth    = 4,
    parameter int Width    = 8
) (
    input logic                clk_i,
    input logic                rst_ni,
    input count_t              first_i,
    input count_t [Series-1:0] floor_i,
    input logic                restart_i,

    input  logic                store_i,
    input  shelf_t              store_shelf_i,
    input  count_t              store_number_i,
    input  logic [Width-1:0]    store_entry_i,
    output count_t [Series-1:0] stored_o,

    input  logic                echo_i,
    input  replica_t            echo_series_i,
    input  replica_t            echo_witness_i,
    input  count_t              echo_number_i,
    input  logic [Width-1:0]    echo_entry_i,
    input  replica_set_t        witnesses_i[Series],
    output count_t [Series-1:0] agreed_o,

    input  logic             read_a_i,
    input  shelf_t           read_a_shelf_i,
    input  count_t           read_a_number_i,
    output logic [Width-1:0] read_a_entry_o,

    input  logic             read_b_i,
    input  shelf_t           read_b_shelf_i,
    input  count_t           read_b_number_i,
    output logic [Width-1:0] read_b_entry_o,

    input  logic             read_c_i,
    input  shelf_t           read_c_shelf_i,
    input  count_t           read_c_number_i,
    output logic [Width-1:0] read_c_entry_o,

    input  logic             read_d_i,
    input  shelf_t           read_d_shelf_i,
    input  count_t           read_d_number_i,
    output logic [Width-1:0] read_d_entry_o
);
  typedef logic [$clog2(Shelves*Depth)-1:0] row_t;

  function automatic row_t row(shelf_t shelf, count_t number);
    return row_t'(shelf * Depth + number % Depth);
  endfunction

  function automatic logic may_store();
    return store_shelf_i >= shelf_t'(Series) || store_number_i == stored_o[int'(store_shelf_i)];
  endfunction

  // Synthesis makes one block RAM copy per read port.
  logic [Width-1:0] entries_q[Shelves*Depth];
  logic [Width-1:0] original_q, echo_q;

  // A wire, since Verilator 5.032 takes no function call on the left of `<=`.
  row_t store_row;
  assign store_row = row(store_shelf_i, store_number_i);

  always_ff @(posedge clk_i) begin
    if (store_i) begin
      if (may_store()) entries_q[store_row] <= store_entry_i;
    end
    if (echo_i) begin
      original_q <= entries_q[row(shelf_t'(echo_series_i), echo_number_i)];
      echo_q     <= echo_entry_i;
    end
  end

  always_ff @(posedge clk_i) begin
    if (read_a_i) read_a_entry_o <= entries_q[row(read_a_shelf_i, read_a_number_i)];
    if (read_b_i) read_b_entry_o <= entries_q[row(read_b_shelf_i, read_b_number_i)];
    if (read_c_i) read_c_entry_o <= entries_q[row(read_c_shelf_i, read_c_number_i)];
    if (read_d_i) read_d_entry_o <= entries_q[row(read_d_shelf_i, read_d_number_i)];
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
    count_t [Replicas-1:0] echoed_q;

    assign stored_o[s] = stored_q;

    always_ff @(posedge clk_i) begin
      if (store_i && store_shelf_i == s && store_number_i == stored_q) stored_q <= stored_q + 1;
      if (ahead(floor_i[s], stored_q)) stored_q <= floor_i[s];
      for (int witness = 0; witness < Replicas; witness++) begin
        if (is_far_behind(echoed_q[witness][31:29], agreed_o[s][31:29])) begin
          echoed_q[witness][31:29] <= agreed_o[s][31:29] - 1'b1;
        end
      end
      if (matched_q && vote_q.series == s) begin
        if (is_level(vote_q.number, echoed_q[int'(vote_q.witness)]) ||
            !ahead(vote_q.number, agreed_o[s])) begin
          echoed_q[int'(vote_q.witness)] <= vote_q.number + 1;
        end
      end
      if (!rst_ni || restart_i) begin
        stored_q <= rst_ni ? floor_i[s] : first_i;
        for (int witness = 0; witness < Replicas; witness++) begin
          echoed_q[witness] <= rst_ni ? floor_i[s] : first_i;
        end
      end
    end

    ubft_unanimity #(
        .Replicas(Replicas)
    ) u_agreed (
        .clk_i,
        .rst_ni,
        .first_i,
        .floor_i (floor_i[s]),
        .restart_i,
        .enable_i(1'b1),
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
