// Carries out the units' operations on a scratchpad of records. It knows nothing of the protocol.
//
// The line that was read last is the data of every port out of it.
module ubft_engine
  import ubft_words_pkg::*;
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

    input  logic             enable_i,
    input  logic [Tasks-1:0] wants_i,
    output logic [Units-1:0] step_o,
    input  op_t              op_i,
    input  claim_t           claim_i,  // of `unit_o`
    output unit_e            unit_o,
    output op_t              op_o,
    output result_t          result_o,
    output header_t          line_o,

    output logic   own_fetch_o,
    input  batch_t own_batch_i,
    output logic   signed_valid_o,
    input  logic   signed_ready_i,

    output burst_t       burst_o,
    input  logic         burst_ready_i,
    input  logic         rvalid_i,
    input  logic [511:0] rdata_i,
    input  logic         rerror_i,
    output logic         write_o,
    output address_t     write_address_o,
    input  logic         write_ready_i,
    input  logic         written_i,
    input  logic         write_failed_i,

    input  replica_set_t open_i,
    output replica_set_t wrote_record_o,
    output logic         mailed_o,
    output logic         busy_o,
    output logic         meta_valid_o,
    input  logic         meta_ready_i,
    output meta_t        meta_o,
    output logic         data_valid_o,
    input  logic         data_ready_i,
    output logic         data_last_o,

    output logic         request_valid_o,
    input  logic         request_ready_i,
    output logic [511:0] request_o,
    output logic         request_last_o,
    input  logic         reply_valid_i,
    input  logic [511:0] reply_i
);
  logic start, cleared, edited, edit_ok, moved, mailed, signed_off, signer_ok, ok, same_hash;
  access_t editor, mover, mailer, signer;
  header_t edited_line;

  assign result_o = '{ok: ok, same_hash: same_hash, signers: line_o.signers, claim: line_o.claim};

  ubft_sequencer u_sequencer (
      .*,
      .enable_i(enable_i && cleared),
      .ok_o    (ok),
      .start_o (start),
      .done_i  (edited || moved || mailed || signed_off),
      .ok_i    (edited ? edit_ok : signer_ok)
  );

  ubft_editor u_editor (
      .*,
      .op_i        (op_o),
      .start_i     (start),
      .done_o      (edited),
      .ok_o        (edit_ok),
      .same_hash_o (same_hash),
      .ready_o     (cleared),
      .access_o    (editor),
      .read_line_i (line_o),
      .write_line_o(edited_line)
  );

  ubft_mover u_mover (
      .*,
      .op_i    (op_o),
      .start_i (start),
      .done_o  (moved),
      .access_o(mover)
  );

  ubft_mailer #(
      .Replicas(Replicas)
  ) u_mailer (
      .*,
      .op_i    (op_o),
      .start_i (start),
      .done_o  (mailed),
      .access_o(mailer)
  );

  ubft_signer_port #(
      .Replicas(Replicas)
  ) u_signer (
      .*,
      .op_i         (op_o),
      .start_i      (start),
      .done_o       (signed_off),
      .ok_o         (signer_ok),
      .access_o     (signer),
      .read_line_i  (line_o),
      .reply_holds_i(reply_i[0])
  );

  logic [511:0] lines_q[1<<$bits(place_t)];

  // Only the client whose operation it is uses the scratchpad.
  function automatic place_t place_to_read();
    return editor.read ? editor.from : mover.read ? mover.from : mailer.read ?
        mailer.from : signer.from;
  endfunction

  always_ff @(posedge clk_i) begin
    if (editor.read || mover.read || mailer.read || signer.read) line_o <= lines_q[place_to_read()];
    if (editor.write || mover.write || signer.write) begin
      lines_q[editor.write ? editor.to : mover.write ? mover.to : signer.to] <=
          editor.write ? edited_line : mover.write ? rdata_i : reply_i;
    end
  end

  logic unused;
  assign unused = ^{mailer.write, mailer.to};
endmodule
