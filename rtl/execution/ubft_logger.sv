// Copies each locked batch to the log in local memory, and counts those that are in place.
//
// After a write that memory refuses, it goes back to that slot. Restart it only when all is logged.
module ubft_logger
  import ubft_pkg::*;
  import ubft_map_pkg::*;
(
    input logic    clk_i,
    input logic    rst_ni,
    input count_t  first_i,
    input window_t window_i,
    input logic    restart_i,  // the locks start again at `base_i`
    input count_t  base_i,

    input  count_t locked_i,
    output count_t logged_o,

    // Reads a slot from ubft_ctb. From the next cycle on, the answer is the line to write.
    output logic   fetch_o,
    output count_t fetch_slot_o,

    // Local memory: see `line_write_t` and `write_reply_t`.
    output logic     write_o,
    output address_t write_address_o,
    input  logic     write_ready_i,
    input  logic     written_i,
    input  logic     write_failed_i
);
  count_t answered_q;  // the first slot whose write has no answer yet
  logic failed_q;

  assign fetch_o = !write_o && !failed_q && fetch_slot_o != locked_i;

  task automatic start_at(count_t slot);
    {fetch_slot_o, answered_q, logged_o} <= {3{slot}};
    {write_o, failed_q} <= '0;
  endtask

  always_ff @(posedge clk_i) begin
    if (write_ready_i) write_o <= 1'b0;
    if (fetch_o) begin
      write_o         <= 1'b1;
      write_address_o <= log_line(window_i, fetch_slot_o);
      fetch_slot_o    <= fetch_slot_o + 1;
    end

    if (written_i) begin
      answered_q <= answered_q + 1;
      if (write_failed_i) failed_q <= 1'b1;
      else if (!failed_q) logged_o <= logged_o + 1;
    end else if (failed_q && answered_q == fetch_slot_o) begin
      failed_q <= 1'b0;
      {fetch_slot_o, answered_q} <= {2{logged_o}};
    end

    if (restart_i) start_at(base_i);

    if (!rst_ni) start_at(first_i);
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (rst_ni && restart_i) begin
      // R21
      restarts_when_idle : assert (logged_o == locked_i);
    end

  goes_back : cover property (@(posedge clk_i) rst_ni && failed_q);
`endif
endmodule
