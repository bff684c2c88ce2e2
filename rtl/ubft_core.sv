// One uBFT replica. docs/interface.md describes the ports and docs/rtl.md what is behind them.
//
// Hold `rst_n` low for at least four cycles, with `replica_id` and the settings already steady.
module ubft_core
  import ubft_words_pkg::*;
  import ubft_pkg::*;
  import ubft_map_pkg::*;
  import ubft_record_pkg::*;
  import ubft_op_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic       clk,
    input logic       rst_n,
    input logic [2:0] replica_id,

    // Internal. Every counter starts here, so that tests can reach the wrap; tie it to 0.
    input logic [31:0] first_k,

    // The host's settings. Times are in cycles; `tail` and `window` are the same at every replica.
    input logic [31:0] slow_path_timeout,
    input logic [31:0] retry_period,
    input logic [31:0] cool_down,
    input logic [31:0] view_timeout,
    input logic [ 7:0] tail,
    input logic [13:0] window,

    output logic [15:0] status_view,
    output logic        status_slow,
    output logic [ 7:0] status_ignored,
    output logic        status_left_behind,
    output logic        status_decided_slowly,  // of the decision that is offered

    input  logic [63:0] input_tdata,
    input  logic        input_tvalid,
    output logic        input_tready,

    output logic [255:0] output_tdata,
    output logic         output_tvalid,
    input  logic         output_tready,

    output logic [255:0] remoteUpdate_tdata,
    output logic         remoteUpdate_tvalid,
    input  logic         remoteUpdate_tready,

    output logic [255:0] m_axis_tx_meta_tdata,
    output logic [ 31:0] m_axis_tx_meta_tkeep,
    output logic         m_axis_tx_meta_tlast,
    output logic         m_axis_tx_meta_tvalid,
    input  logic         m_axis_tx_meta_tready,

    output logic [511:0] m_axis_tx_data_tdata,
    output logic [ 63:0] m_axis_tx_data_tkeep,
    output logic         m_axis_tx_data_tlast,
    output logic         m_axis_tx_data_tvalid,
    input  logic         m_axis_tx_data_tready,

    input  logic [511:0] s_axis_tx_status_tdata,
    input  logic         s_axis_tx_status_tvalid,
    output logic         s_axis_tx_status_tready,

    output logic [511:0] signer_request_tdata,
    output logic         signer_request_tlast,
    output logic         signer_request_tvalid,
    input  logic         signer_request_tready,

    input  logic [511:0] signer_reply_tdata,
    input  logic         signer_reply_tvalid,
    output logic         signer_reply_tready,

    output logic [  3:0] m_axi_arid,
    output logic [ 63:0] m_axi_araddr,
    output logic [  7:0] m_axi_arlen,
    output logic [  2:0] m_axi_arsize,
    output logic [  1:0] m_axi_arburst,
    output logic         m_axi_arvalid,
    input  logic         m_axi_arready,
    input  logic [  3:0] m_axi_rid,
    input  logic [511:0] m_axi_rdata,
    input  logic [  1:0] m_axi_rresp,
    input  logic         m_axi_rlast,
    input  logic         m_axi_rvalid,
    output logic         m_axi_rready,

    output logic [  3:0] m_axi_awid,
    output logic [ 63:0] m_axi_awaddr,
    output logic [  7:0] m_axi_awlen,
    output logic [  2:0] m_axi_awsize,
    output logic [  1:0] m_axi_awburst,
    output logic         m_axi_awvalid,
    input  logic         m_axi_awready,
    output logic [511:0] m_axi_wdata,
    output logic [ 63:0] m_axi_wstrb,
    output logic         m_axi_wlast,
    output logic         m_axi_wvalid,
    input  logic         m_axi_wready,
    input  logic [  3:0] m_axi_bid,
    input  logic [  1:0] m_axi_bresp,
    input  logic         m_axi_bvalid,
    output logic         m_axi_bready
);
  if (Replicas < 3 || Replicas > MaxReplicas || Replicas % 2 == 0) begin : gen_bad_size
    $error("Replicas must be 3, 5 or 7");
  end

  // They reach far into the logic, and a simulator works out again whatever an input reaches.
  replica_t self_q;
  tail_t tail_q;
  window_t window_q;

  always_ff @(posedge clk) {self_q, tail_q, window_q} <= {replica_id, tail, window};

  // Between the two paths.
  view_t log_view, debt_view;
  replica_t leader;
  count_t certified, delivered_floor, committed, own_stored;
  count_t locked, logged, delivered, validated, debt, decided, executed;
  count_t [Replicas-1:0] batches_executed, batches_signed;
  logic active, promising, locking, restart, stuck, peer_slow, signed_waiting;
  replica_set_t mail, resend, silenced, ignored;
  order_t order;
  logic arrived;

  // Between each and the engine.
  logic [Tasks-1:0] wants;
  logic [Units-1:0] step;
  op_t next_op, op;
  unit_e unit;
  claim_t claim;
  result_t result;
  header_t engine_line;
  batch_t own_batch, batch_to_log;
  logic own_fetch, signed_valid, signed_ready, mailed;
  replica_set_t open, wrote_record;

  // The shared ports' clients, by AXI ID.
  burst_t reads[3], read;
  logic [2:0] read_ready, answer;
  address_t write_addresses[2], write_address;
  logic [1:0] write, write_ready, written, read_id, rdma_owner;
  logic [2:0] meta_valid, meta_ready, data_valid;
  logic [1:0] data_ready;
  meta_t metas[3];
  line_t line;
  logic write_id, engine_busy, engine_last;

  decision_t decision;

  ubft_fast_path #(
      .Replicas(Replicas)
  ) u_fast (
      .clk_i              (clk),
      .rst_ni             (rst_n),
      .first_i            (first_k),
      .self_i             (self_q),
      .slow_path_timeout_i(slow_path_timeout),
      .retry_period_i     (retry_period),
      .tail_i             (tail_q),
      .window_i           (window_q),
      .proposal_valid_i   (input_tvalid),
      .proposal_ready_o   (input_tready),
      .proposal_i         (input_tdata),
      .decision_o         (decision),
      .slowly_o           (status_decided_slowly),
      .own_valid_o        (output_tvalid),
      .own_ready_i        (output_tready),
      .remote_valid_o     (remoteUpdate_tvalid),
      .remote_ready_i     (remoteUpdate_tready),
      .meta_valid_o       (meta_valid[FastPathId]),
      .meta_ready_i       (meta_ready[FastPathId]),
      .meta_o             (metas[FastPathId]),
      .data_valid_o       (data_valid[FastPathId]),
      .data_ready_i       (data_ready[FastPathId]),
      .data_o             (line),
      .order_i            (order),
      .arrived_o          (arrived),
      .shipment_valid_o   (meta_valid[ShipperId]),
      .shipment_ready_i   (meta_ready[ShipperId]),
      .shipment_o         (metas[ShipperId]),
      .poll_o             (reads[FastPathId]),
      .log_read_o         (reads[ExecutorId]),
      .read_ready_i       (read_ready),
      .answer_i           (answer),
      .rdata_i            (m_axi_rdata),
      .rerror_i           (m_axi_rresp[1]),
      .rlast_i            (m_axi_rlast),
      .write_o            (write[FastPathId]),
      .write_address_o    (write_addresses[FastPathId]),
      .write_batch_o      (batch_to_log),
      .write_ready_i      (write_ready[FastPathId]),
      .written_i          (written[FastPathId]),
      .write_failed_i     (m_axi_bresp[1]),
      .view_i             (log_view),
      .leader_i           (leader),
      .certified_i        (certified),
      .delivered_floor_i  (delivered_floor),
      .committed_i        (committed),
      .active_i           (active),
      .promising_i        (promising),
      .locking_i          (locking),
      .restart_i          (restart),
      .locked_o           (locked),
      .logged_o           (logged),
      .delivered_o        (delivered),
      .validated_o        (validated),
      .debt_view_o        (debt_view),
      .debt_o             (debt),
      .decided_o          (decided),
      .executed_o         (executed),
      .stuck_o            (stuck),
      .peer_slow_o        (peer_slow),
      .batches_executed_o (batches_executed),
      .own_stored_o       (own_stored),
      .batches_signed_i   (batches_signed),
      .signed_waiting_i   (signed_waiting),
      .signed_valid_i     (signed_valid),
      .signed_ready_o     (signed_ready),
      .signed_batch_i     (batch_t'(engine_line)),
      .own_fetch_i        (own_fetch),
      .own_serial_i       (op.word),
      .own_batch_o        (own_batch),
      .silenced_o         (silenced),
      .wrote_record_i     (wrote_record),
      .mailed_i           (mailed),
      .open_o             (open),
      .resend_o           (resend),
      .mail_o             (mail)
  );

  ubft_slow_path #(
      .Replicas(Replicas)
  ) u_slow (
      .clk_i             (clk),
      .rst_ni            (rst_n),
      .first_i           (first_k),
      .self_i            (self_q),
      .retry_period_i    (retry_period),
      .cool_down_i       (cool_down),
      .view_timeout_i    (view_timeout),
      .window_i          (window_q),
      .wants_o           (wants),
      .step_i            (step),
      .op_o              (next_op),
      .unit_i            (unit),
      .claim_o           (claim),
      .call_i            (op),
      .result_i          (result),
      .mail_i            (mail),
      .resend_i          (resend),
      .stuck_i           (stuck),
      .slow_i            (status_slow),
      .locked_i          (locked),
      .logged_i          (logged),
      .delivered_i       (delivered),
      .validated_i       (validated),
      .debt_view_i       (debt_view),
      .debt_i            (debt),
      .decided_i         (decided),
      .executed_i        (executed),
      .batches_executed_i(batches_executed),
      .own_stored_i      (own_stored),
      .batches_signed_o  (batches_signed),
      .signed_waiting_o  (signed_waiting),
      .order_o           (order),
      .arrived_i         (arrived),
      .log_view_o        (log_view),
      .leader_o          (leader),
      .certified_o       (certified),
      .delivered_floor_o (delivered_floor),
      .committed_o       (committed),
      .active_o          (active),
      .promising_o       (promising),
      .locking_o         (locking),
      .restart_o         (restart),
      .view_o            (status_view),
      .ignored_o         (ignored),
      .left_behind_o     (status_left_behind)
  );

  ubft_engine #(
      .Replicas(Replicas)
  ) u_engine (
      .clk_i          (clk),
      .rst_ni         (rst_n),
      .self_i         (self_q),
      .enable_i       (!status_left_behind),
      .wants_i        (wants),
      .step_o         (step),
      .op_i           (next_op),
      .claim_i        (claim),
      .unit_o         (unit),
      .op_o           (op),
      .result_o       (result),
      .line_o         (engine_line),
      .own_fetch_o    (own_fetch),
      .own_batch_i    (own_batch),
      .signed_valid_o (signed_valid),
      .signed_ready_i (signed_ready),
      .burst_o        (reads[EngineId]),
      .burst_ready_i  (read_ready[EngineId]),
      .rvalid_i       (answer[EngineId]),
      .rdata_i        (m_axi_rdata),
      .rerror_i       (m_axi_rresp[1]),
      .write_o        (write[EngineId]),
      .write_address_o(write_addresses[EngineId]),
      .write_ready_i  (write_ready[EngineId]),
      .written_i      (written[EngineId]),
      .write_failed_i (m_axi_bresp[1]),
      .open_i         (open),
      .wrote_record_o (wrote_record),
      .mailed_o       (mailed),
      .busy_o         (engine_busy),
      .meta_valid_o   (meta_valid[EngineId]),
      .meta_ready_i   (meta_ready[EngineId]),
      .meta_o         (metas[EngineId]),
      .data_valid_o   (data_valid[EngineId]),
      .data_ready_i   (data_ready[EngineId]),
      .data_last_o    (engine_last),
      .request_valid_o(signer_request_tvalid),
      .request_ready_i(signer_request_tready),
      .request_o      (signer_request_tdata),
      .request_last_o (signer_request_tlast),
      .reply_valid_i  (signer_reply_tvalid),
      .reply_i        (signer_reply_tdata)
  );

  assign output_tdata = 256'(decision);
  assign remoteUpdate_tdata = 256'(decision);
  assign status_slow = stuck || peer_slow;
  assign status_ignored = silenced | ignored;
  assign signer_reply_tready = 1'b1;

  ubft_lease #(
      .Clients(3)
  ) u_rdma (
      .clk_i  (clk),
      .rst_ni (rst_n),
      .busy_i ({meta_valid[ShipperId], engine_busy, meta_valid[FastPathId] || data_valid[FastPathId]}),
      .owner_o(rdma_owner)
  );

  assign meta_ready = 3'(m_axis_tx_meta_tready) << rdma_owner;
  assign data_ready = 2'(m_axis_tx_data_tready) << rdma_owner;
  assign data_valid[ShipperId] = 1'b0;  // it writes from memory

  // Every request is one whole beat, and every write is whole beats.
  assign m_axis_tx_meta_tvalid = meta_valid[rdma_owner];
  assign m_axis_tx_meta_tdata = 256'(metas[rdma_owner]);
  assign {m_axis_tx_meta_tkeep, m_axis_tx_meta_tlast} = '1;
  assign m_axis_tx_data_tvalid = data_valid[rdma_owner];
  assign m_axis_tx_data_tdata = rdma_owner[0] ? engine_line : line;
  assign m_axis_tx_data_tkeep = '1;
  assign m_axis_tx_data_tlast = !rdma_owner[0] || engine_last;

  // Real stacks send no status, or one beat at start-up, so nothing may depend on it.
  assign s_axis_tx_status_tready = 1'b1;

  ubft_memory_port u_memory (
      .clk_i          (clk),
      .rst_ni         (rst_n),
      .read_i         (reads),
      .read_ready_o   (read_ready),
      .answer_o       (answer),
      .write_i        (write),
      .write_address_i(write_addresses),
      .write_ready_o  (write_ready),
      .written_o      (written),
      .arid_o         (read_id),
      .ar_o           (read),
      .arready_i      (m_axi_arready),
      .rvalid_i       (m_axi_rvalid),
      .rid_i          (m_axi_rid[1:0]),
      .awid_o         (write_id),
      .awvalid_o      (m_axi_awvalid),
      .awaddr_o       (write_address),
      .awready_i      (m_axi_awready),
      .wvalid_o       (m_axi_wvalid),
      .wready_i       (m_axi_wready),
      .bvalid_i       (m_axi_bvalid),
      .bid_i          (m_axi_bid[0])
  );

  assign m_axi_arid = 4'(read_id);
  assign m_axi_araddr = 64'(read.address);
  assign m_axi_arlen = read.len;
  assign m_axi_arvalid = read.valid;
  assign m_axi_awid = 4'(write_id);
  assign m_axi_awaddr = 64'(write_address);
  assign m_axi_awlen = '0;
  assign m_axi_wdata = write_id ? engine_line : 512'(batch_to_log);
  assign {m_axi_arsize, m_axi_awsize} = {2{3'd6}};  // 64 bytes
  assign {m_axi_arburst, m_axi_awburst} = {2{2'b01}};  // INCR
  assign {m_axi_wstrb, m_axi_wlast, m_axi_rready, m_axi_bready} = '1;

  logic unused;
  assign unused = ^{s_axis_tx_status_tdata, s_axis_tx_status_tvalid, m_axi_rid[3:2], m_axi_rresp[0],
                    m_axi_bid[3:1], m_axi_bresp[0]};
endmodule
