// Holds the last `Depth` entries of each of several numbered series, and counts how many of them
// every witness has echoed unchanged. A witness is a replica that should hold the same entries.
//
// Each series has a shelf of the table; any further shelves are plain storage. A store counts only
// if it is its series' next. Nothing here stops a store from overwriting an entry that is in use.
// A witness's echoes come in order. One that differs stops that witness's count, until the floor
// passes it.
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
    input count_t [Series-1:0] floor_i,   // both counts jump up to it
    input logic                restart_i, // takes both back to it

    input  logic                store_i,
    input  shelf_t              store_shelf_i,
    input  count_t              store_number_i,
    input  logic [Width-1:0]    store_entry_i,
    output count_t [Series-1:0] stored_o,        // the first number that is not stored

    // An echo must be of an entry that is stored.
    input  logic                echo_i,
    input  replica_t            echo_series_i,
    input  replica_t            echo_witness_i,
    input  count_t              echo_number_i,
    input  logic [Width-1:0]    echo_entry_i,

    input  replica_set_t [Series-1:0] witnesses_i,
    output count_t [Series-1:0]       agreed_o,     // the first that some witness has not echoed

    // Four read ports. Each answers in the next cycle, and holds its answer until its next read.
    input  table_read_t      read_a_i,
    output logic [Width-1:0] entry_a_o,
    input  table_read_t      read_b_i,
    output logic [Width-1:0] entry_b_o,
    input  table_read_t      read_c_i,
    output logic [Width-1:0] entry_c_o,
    input  table_read_t      read_d_i,
    output logic [Width-1:0] entry_d_o
);
  typedef logic [$clog2(Shelves*Depth)-1:0] row_t;

  function automatic logic may_store();
    return store_shelf_i >= shelf_t'(Series) || store_number_i == stored_o[int'(store_shelf_i)];
  endfunction

  // Synthesis makes one block RAM copy per read port.
  logic [Width-1:0] entries_q[1<<$bits(row_t)];
  logic [Width-1:0] original_q, echo_q;

  // Wires, and no function, so that a simulator works out a row only when it is used.
  row_t store_row, echo_row, row_a, row_b, row_c, row_d;
  logic read_a, read_b, read_c, read_d;

  assign store_row = row_t'(store_shelf_i * Depth + store_number_i % Depth);
  assign echo_row = row_t'(echo_series_i * Depth + echo_number_i % Depth);
  assign row_a = row_t'(read_a_i.shelf * Depth + read_a_i.number % Depth);
  assign row_b = row_t'(read_b_i.shelf * Depth + read_b_i.number % Depth);
  assign row_c = row_t'(read_c_i.shelf * Depth + read_c_i.number % Depth);
  assign row_d = row_t'(read_d_i.shelf * Depth + read_d_i.number % Depth);
  assign read_a = read_a_i.valid;
  assign read_b = read_b_i.valid;
  assign read_c = read_c_i.valid;
  assign read_d = read_d_i.valid;

  always_ff @(posedge clk_i) begin
    if (store_i) begin
      if (may_store()) entries_q[store_row] <= store_entry_i;
    end
    if (echo_i) begin
      original_q <= entries_q[echo_row];
      echo_q     <= echo_entry_i;
    end
  end

  always_ff @(posedge clk_i) begin
    if (read_a) entry_a_o <= entries_q[row_a];
    if (read_b) entry_b_o <= entries_q[row_b];
    if (read_c) entry_c_o <= entries_q[row_c];
    if (read_d) entry_d_o <= entries_q[row_d];
  end

  typedef struct packed {
    replica_t series;
    replica_t witness;
    count_t   number;
  } vote_t;

  // An echo takes three cycles: read the original, compare the two, and count the vote.
  logic comparing_q, matched_q;
  vote_t compared_q, vote_q;

  always_ff @(posedge clk_i) begin
    matched_q <= 1'b0;
    if (comparing_q) begin
      matched_q <= echo_q == original_q;
      vote_q    <= compared_q;
    end
    comparing_q <= echo_i;
    if (echo_i) begin
      compared_q <= '{series: echo_series_i, witness: echo_witness_i, number: echo_number_i};
    end

    if (!rst_ni) {comparing_q, matched_q} <= '0;
  end

  for (genvar s = 0; s < Series; s++) begin : gen_series
    count_t stored_q;
    count_t [Replicas-1:0] echoed_q;
    logic [2:0] top_q;  // the top bits of `agreed`, a cycle late
    count_t floor, agreed;

    assign floor = floor_i[s];
    assign stored_o[s] = stored_q;
    assign agreed_o[s] = agreed;

    // A vote counts if it is the witness's next, or if every earlier entry is agreed anyway.
    function automatic logic vote_counts();
      return vote_q.series == s && (is_level(vote_q.number, echoed_q[int'(vote_q.witness)]) ||
                                    !ahead(vote_q.number, agreed));
    endfunction

    always_ff @(posedge clk_i) begin
      if (ahead(floor, stored_q)) stored_q <= floor;
      else if (store_i) begin
        if (store_shelf_i == s && store_number_i == stored_q) stored_q <= stored_q + 1;
      end
      // A vote can fall far behind only when these bits move.
      if (agreed[31:29] != top_q) begin
        for (int witness = 0; witness < Replicas; witness++) begin
          if (is_far_behind(echoed_q[witness][31:29], agreed[31:29])) begin
            echoed_q[witness][31:29] <= agreed[31:29] - 1'b1;
          end
        end
        top_q <= agreed[31:29];
      end
      if (matched_q) begin
        if (vote_counts()) echoed_q[int'(vote_q.witness)] <= vote_q.number + 1;
      end
      if (restart_i) begin
        stored_q <= floor;
        echoed_q <= {Replicas{floor}};
      end

      if (!rst_ni) begin
        top_q    <= first_i[31:29];
        stored_q <= first_i;
        echoed_q <= {Replicas{first_i}};
      end
    end

    ubft_unanimity #(
        .Replicas(Replicas)
    ) u_agreed (
        .clk_i,
        .rst_ni,
        .first_i,
        .floor_i (floor),
        .restart_i,
        .enable_i(1'b1),
        .own_i   (stored_q),
        .voters_i(witnesses_i[s]),
        .votes_i (echoed_q),
        .count_o (agreed)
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
