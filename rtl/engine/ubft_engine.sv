// Carries out the units' operations on a scratchpad of records. It knows nothing of the protocol.
//
// The sequencer hands each operation to four clients, of which one takes it: the editor, the mover,
// the mailer or the signer's port. So only one of them uses the scratchpad at a time.
module ubft_engine
  import ubft_pkg::*;
  import ubft_map_pkg::*;
  import ubft_record_pkg::*;
  import ubft_op_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic     clk_i,
    input logic     rst_ni,
    input replica_t self_i,
    input logic     enable_i,  // while it is low, no new turn starts

    // The units: see ubft_op_pkg.
    input  logic [Tasks-1:0] wants_i,
    output logic [Units-1:0] step_o,
    output logic             stepping_o,  // around each step
    output unit_e            unit_o,      // whose step it is
    input  op_t              op_i,        // of `unit_o`
    input  claim_t           claim_i,     // of `unit_o`
    output op_t              op_o,        // the operation under way
    output result_t          result_o,

    // The line that was read last. It is the data of every write, and the signed batch.
    output header_t line_o,

    // The request pool.
    output batch_read_t own_read_o,
    input  batch_t      own_batch_i,
    output logic        signed_valid_o,
    input  logic        signed_ready_i,

    // Local memory.
    output burst_t       read_o,
    input  read_reply_t  read_reply_i,
    input  logic [511:0] read_line_i,
    output line_write_t  write_o,
    input  write_reply_t write_reply_i,

    // The RoCE stack.
    input  replica_set_t  open_i,  // the peers that may be written to
    output posted_t       posted_o,
    output rdma_request_t rdma_o,
    input  rdma_ready_t   rdma_ready_i,

    // The signer.
    output logic         request_valid_o,
    input  logic         request_ready_i,
    output logic [511:0] request_o,
    output logic         request_last_o,
    input  logic         reply_valid_i,
    input  logic [511:0] reply_i
);
  logic turn_clk, in_turn, signer_waits, start, cleared, ok, same_hash;
  logic editor_done, mover_done, mailer_done, signer_done, editor_ok, signer_ok;
  access_t editor_read, mover_read, mailer_read, signer_read;
  access_t editor_write, mover_write, signer_write;
  header_t edited_line;
  replica_t self_q;  // a copy on the gated clock, so that the logic behind it sleeps too

  assign result_o = '{ok: ok, same_hash: same_hash, signers: line_o.signers, claim: line_o.claim};

  ubft_clock_gate u_gate (
      .clk_i,
      .rst_ni,
      .enable_i(signer_waits ? reply_valid_i : in_turn || !cleared || (enable_i && wants_i != '0)),
      .clk_o   (turn_clk)
  );

  always_ff @(posedge turn_clk) self_q <= self_i;

  ubft_sequencer u_sequencer (
      .clk_i   (turn_clk),
      .rst_ni,
      .enable_i(enable_i && cleared),
      .busy_o  (in_turn),
      .stepping_o,
      .wants_i,
      .step_o,
      .unit_o,
      .op_i,
      .ok_o    (ok),
      .op_o,
      .start_o (start),
      .done_i  (editor_done || mover_done || mailer_done || signer_done),
      .ok_i    (editor_done ? editor_ok : signer_ok)
  );

  ubft_editor u_editor (
      .clk_i       (turn_clk),
      .rst_ni,
      .self_i      (self_q),
      .cleared_o   (cleared),
      .op_i        (op_o),
      .claim_i,
      .start_i     (start),
      .done_o      (editor_done),
      .ok_o        (editor_ok),
      .same_hash_o (same_hash),
      .pad_read_o  (editor_read),
      .read_line_i (line_o),
      .pad_write_o (editor_write),
      .write_line_o(edited_line),
      .own_read_o,
      .own_batch_i,
      .signed_valid_o,
      .signed_ready_i
  );

  ubft_mover u_mover (
      .clk_i      (turn_clk),
      .rst_ni,
      .op_i       (op_o),
      .start_i    (start),
      .done_o     (mover_done),
      .pad_read_o (mover_read),
      .pad_write_o(mover_write),
      .read_o,
      .read_reply_i,
      .write_o,
      .write_reply_i
  );

  ubft_mailer #(
      .Replicas(Replicas)
  ) u_mailer (
      .clk_i     (turn_clk),
      .rst_ni,
      .self_i    (self_q),
      .op_i      (op_o),
      .start_i   (start),
      .done_o    (mailer_done),
      .pad_read_o(mailer_read),
      .open_i,
      .posted_o,
      .rdma_o,
      .rdma_ready_i
  );

  ubft_signer_port #(
      .Replicas(Replicas)
  ) u_signer (
      .clk_i        (turn_clk),
      .rst_ni,
      .self_i       (self_q),
      .op_i         (op_o),
      .start_i      (start),
      .done_o       (signer_done),
      .ok_o         (signer_ok),
      .waiting_o    (signer_waits),
      .pad_read_o   (signer_read),
      .read_line_i  (line_o),
      .pad_write_o  (signer_write),
      .request_valid_o,
      .request_ready_i,
      .request_o,
      .request_last_o,
      .reply_valid_i,
      .reply_holds_i(reply_i[0])
  );

  // The scratchpad.
  logic [511:0] lines_q[1<<$bits(place_t)];
  logic reads, writes, editor_writes, mover_writes;
  place_t read_place, write_place;

  assign reads = editor_read.valid || mover_read.valid || mailer_read.valid || signer_read.valid;
  assign read_place = editor_read.valid ? editor_read.place :
      mover_read.valid ? mover_read.place :
      mailer_read.valid ? mailer_read.place : signer_read.place;

  assign editor_writes = editor_write.valid;
  assign mover_writes = mover_write.valid;
  assign writes = editor_writes || mover_writes || signer_write.valid;
  assign write_place = editor_writes ? editor_write.place :
      mover_writes ? mover_write.place : signer_write.place;

  always_ff @(posedge turn_clk) begin
    if (reads) line_o <= lines_q[read_place];
    // One assignment, so that synthesis finds one write port.
    if (writes) begin
      lines_q[write_place] <= editor_writes ? edited_line : mover_writes ? read_line_i : reply_i;
    end
  end
endmodule
