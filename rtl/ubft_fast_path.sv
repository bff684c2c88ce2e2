// Joins the layers that run in parallel, at the speed of the wire.
module ubft_fast_path
  import ubft_words_pkg::*;
  import ubft_pkg::*;
  import ubft_map_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic     clk_i,
    input logic     rst_ni,
    input count_t   first_i,
    input replica_t self_i,
    input cycles_t  slow_path_timeout_i,
    input cycles_t  retry_period_i,
    input tail_t    tail_i,
    input window_t  window_i,

    input  logic      proposal_valid_i,
    output logic      proposal_ready_o,
    input  proposal_t proposal_i,

    output decision_t decision_o,
    output logic      slowly_o,
    output logic      own_valid_o,
    input  logic      own_ready_i,
    output logic      remote_valid_o,
    input  logic      remote_ready_i,

    output logic  meta_valid_o,
    input  logic  meta_ready_i,
    output meta_t meta_o,
    output logic  data_valid_o,
    input  logic  data_ready_i,
    output line_t data_o,

    // Catch-up: see ubft_shipper.
    input  order_t order_i,
    output logic   arrived_o,
    output logic   shipment_valid_o,
    input  logic   shipment_ready_i,
    output meta_t  shipment_o,

    output burst_t     poll_o,
    output burst_t     log_read_o,
    input  logic [2:0] read_ready_i,  // these two by AXI ID
    input  logic [2:0] answer_i,
    input  line_t      rdata_i,
    input  logic       rerror_i,
    input  logic       rlast_i,

    output logic     write_o,
    output address_t write_address_o,
    output batch_t   write_batch_o,
    input  logic     write_ready_i,
    input  logic     written_i,
    input  logic     write_failed_i,

    // What the slow path has settled: see ubft_slow_path.
    input view_t    view_i,
    input replica_t leader_i,
    input count_t   certified_i,
    input count_t   delivered_floor_i,
    input count_t   committed_i,
    input logic     active_i,
    input logic     promising_i,
    input logic     locking_i,
    input logic     restart_i,

    // How far slots have got, in the order in which they pass.
    output count_t locked_o,
    output count_t logged_o,
    output count_t delivered_o,
    output count_t validated_o,  // and logged
    output view_t  debt_view_o,
    output count_t debt_o,
    output count_t decided_o,
    output count_t executed_o,
    output logic   stuck_o,
    output logic   peer_slow_o,

    output count_t [Replicas-1:0] batches_executed_o,
    output count_t                own_stored_o,
    input  count_t [Replicas-1:0] batches_signed_i,
    input  logic                  signed_waiting_i,
    input  logic                  signed_valid_i,
    output logic                  signed_ready_o,
    input  batch_t                signed_batch_i,
    input  logic                  own_fetch_i,  // never at the leader
    input  count_t                own_serial_i,
    output batch_t                own_batch_o,
    output replica_set_t          silenced_o,

    input  replica_set_t wrote_record_i,
    input  logic         mailed_i,
    output replica_set_t open_o,
    output replica_set_t resend_o,
    output replica_set_t mail_o
);
  // About what a RoCE stack needs to send one batch and one cell to every peer.
  localparam int PaceCycles = 32 * (Replicas - 1);

  // Requests, per origin.
  count_t [Replicas-1:0] batch_room, batches_stored;
  count_t [Replicas-1:0] batches_echoed;
  replica_set_t batch_witnesses[Replicas], batch_receivers[Replicas];

  count_t slot_room, validated, cell_versions;
  replica_set_t ctb_receivers, ctb_witnesses, cell_receivers, behind;
  promises_t promises;
  link_t link;
  shipping_t shipping;
  replica_set_t wrote_segment;
  logic link_news, shipping_news, decided_fast, draining;

  // Transport

  lane_t polled_lane, send_lane;
  logic polling_ctb, received, received_cell, send, wrote;
  replica_t received_origin, received_sender, receiver;
  message_t message;
  cell_t peer_cell;
  count_t send_number;
  batch_t batch_to_send;
  body_t broadcast_to_send;
  count_t [Replicas+1:0] lane_floors, lane_stored;
  replica_set_t lane_receivers[Replicas+2];

  for (genvar origin = 0; origin < Replicas; origin++) begin : gen_request_lane
    assign lane_floors[origin]    = batches_executed_o[origin];
    assign lane_stored[origin]    = batches_stored[origin];
    assign lane_receivers[origin] = batch_receivers[origin] & open_o;
  end
  assign lane_floors[Replicas]      = ahead(executed_o, certified_i) ? executed_o : certified_i;
  assign lane_stored[Replicas]      = locked_o;
  assign lane_receivers[Replicas]   = ctb_receivers & open_o;
  assign lane_floors[Replicas+1]    = '0;
  assign lane_stored[Replicas+1]    = cell_versions;
  assign lane_receivers[Replicas+1] = cell_receivers;

  // The cell has no limits, so it may as well be told CTB's.
  assign polling_ctb                = polled_lane >= ctb_lane(Replicas);
  assign received_cell              = received && message.kind == KindPromises;
  assign peer_cell                  = cell_t'(message.body);

  ubft_line_reader #(
      .Replicas(Replicas)
  ) u_reader (
      .*,
      .base_i       (certified_i),
      .lane_o       (polled_lane),
      .floor_i      (polling_ctb ? certified_i : batches_executed_o[int'(polled_lane)]),
      .room_i       (polling_ctb ? slot_room : batch_room[int'(polled_lane)]),
      .stored_i     (lane_stored[int'(polled_lane)]),
      .witnesses_i  (polling_ctb ? ctb_witnesses : batch_witnesses[int'(polled_lane)]),
      .valid_o      (received),
      .origin_o     (received_origin),
      .sender_o     (received_sender),
      .message_o    (message),
      .burst_o      (poll_o),
      .burst_ready_i(read_ready_i[FastPathId]),
      .rvalid_i     (answer_i[FastPathId])
  );

  ubft_line_writer #(
      .Replicas(Replicas)
  ) u_writer (
      .*,
      .base_i        (certified_i),
      .floors_i      (lane_floors),
      .stored_i      (lane_stored),
      .receivers_i   (lane_receivers),
      .resend_i      (resend_o),
      .fetch_o       (send),
      .fetch_lane_o  (send_lane),
      .fetch_number_o(send_number),
      .receiver_o    (receiver),
      .batch_i       (batch_to_send),
      .broadcast_i   (broadcast_to_send),
      .cell_i        ({shipping, link, promises}),
      .wrote_o       (wrote)
  );

  ubft_links #(
      .Replicas(Replicas)
  ) u_links (
      .*,
      .slow_i           (stuck_o),
      .waiting_i        (signed_waiting_i),
      .behind_i         (behind),
      .received_i       (received_cell),
      .received_sender_i(received_sender),
      .received_link_i  (peer_cell.link),
      .wrote_line_i     (wrote),
      .wrote_cell_i     (wrote && send_lane == cell_lane(Replicas)),
      .wrote_record_i   (wrote_record_i | wrote_segment),
      .receiver_i       (receiver),
      .link_o           (link),
      .news_o           (link_news),
      .cell_open_o      (cell_receivers)
  );

  ubft_shipper #(
      .Replicas(Replicas)
  ) u_shipper (
      .clk_i,
      .rst_ni,
      .self_i,
      .retry_period_i,
      .order_i,
      .arrived_o,
      .received_i         (received_cell),
      .received_sender_i  (received_sender),
      .received_shipping_i(peer_cell.shipping),
      .receiver_i         (receiver),
      .shipping_o         (shipping),
      .news_o             (shipping_news),
      .open_i             (open_o),
      .wrote_o            (wrote_segment),
      .meta_valid_o       (shipment_valid_o),
      .meta_ready_i       (shipment_ready_i),
      .meta_o             (shipment_o)
  );

  // Requests

  logic own_room, new_batch_valid, new_batch_ready;
  logic propose, propose_signed, validate_request, validate_signed;
  replica_t propose_origin, validate_origin;
  count_t propose_serial, validate_serial;
  batch_t new_batch, request_to_validate;

  assign own_stored_o = batches_stored[int'(self_i)];

  ubft_batcher #(
      .GapCycles(PaceCycles)
  ) u_batcher (
      .*,
      .room_i       (own_room),
      .batch_valid_o(new_batch_valid),
      .batch_ready_i(new_batch_ready),
      .batch_o      (new_batch)
  );

  ubft_request_pool #(
      .Replicas(Replicas)
  ) u_requests (
      .*,
      .own_room_o        (own_room),
      .own_valid_i       (new_batch_valid),
      .own_ready_o       (new_batch_ready),
      .own_batch_i       (new_batch),
      .received_i        (received),
      .received_origin_i (received_origin),
      .received_sender_i (received_sender),
      .received_message_i(message),
      .executed_i        (batches_executed_o),
      .room_o            (batch_room),
      .stored_o          (batches_stored),
      .echoed_o          (batches_echoed),
      .witnesses_o       (batch_witnesses),
      .receivers_o       (batch_receivers),
      .send_i            (send && send_lane < ctb_lane(Replicas)),
      .send_origin_i     (replica_t'(send_lane)),
      .send_serial_i     (send_number),
      .send_batch_o      (batch_to_send),
      .propose_i         (propose || own_fetch_i),
      .propose_origin_i  (propose ? propose_origin : self_i),
      .propose_serial_i  (propose ? propose_serial : own_serial_i),
      .propose_signed_i  (propose && propose_signed),
      .propose_batch_o   (own_batch_o),
      .validate_i        (validate_request),
      .validate_origin_i (validate_origin),
      .validate_serial_i (validate_serial),
      .validate_signed_i (validate_signed),
      .validate_batch_o  (request_to_validate)
  );

  // Broadcast

  logic prepare_valid, validate_prepare, log, execute;
  count_t slot_to_log;
  broadcast_t prepare, prepare_to_validate, prepare_to_log, prepare_to_execute;

  ubft_ctb #(
      .Replicas(Replicas)
  ) u_ctb (
      .*,
      .floor_i           (delivered_floor_i),
      .broadcast_i       (prepare_valid),
      .broadcast_body_i  (prepare),
      .received_i        (received),
      .received_sender_i (received_sender),
      .received_message_i(message),
      .released_i        (executed_o),
      .room_o            (slot_room),
      .peers_o           (ctb_receivers),
      .witnesses_o       (ctb_witnesses),
      .send_i            (send && send_lane == ctb_lane(Replicas)),
      .send_id_i         (send_number),
      .send_body_o       (broadcast_to_send),
      .validate_i        (validate_prepare),
      .validate_id_i     (validated),
      .validate_body_o   (prepare_to_validate),
      .log_i             (log),
      .log_id_i          (slot_to_log),
      .log_body_o        (prepare_to_log),
      .execute_i         (execute),
      .execute_id_i      (executed_o),
      .execute_body_o    (prepare_to_execute)
  );

  // Consensus

  // WILL_CERTIFY need not wait for the log, since a CERTIFY can.
  always_ff @(posedge clk_i) validated_o <= lower(validated, logged_o);

  ubft_proposer #(
      .Replicas(Replicas)
  ) u_proposer (
      .*,
      .leading_i      (locking_i && self_i == leader_i),
      .executed_i     (batches_executed_o),
      .echoed_i       (batches_echoed),
      .signed_i       (batches_signed_i),
      .room_i         (ahead(slot_room, locked_o)),
      .fetch_o        (propose),
      .fetch_origin_o (propose_origin),
      .fetch_serial_o (propose_serial),
      .fetch_signed_o (propose_signed),
      .batch_i        (own_batch_o),
      .prepare_valid_o(prepare_valid),
      .prepare_o      (prepare)
  );

  ubft_validator #(
      .Replicas(Replicas)
  ) u_validator (
      .*,
      .delivered_i    (delivered_o),
      .validated_o    (validated),
      .fetch_prepare_o(validate_prepare),
      .prepare_i      (prepare_to_validate),
      .executed_i     (batches_executed_o),
      .stored_i       (batches_stored),
      .signed_i       (batches_signed_i),
      .fetch_request_o(validate_request),
      .fetch_signed_o (validate_signed),
      .fetch_origin_o (validate_origin),
      .fetch_serial_o (validate_serial),
      .request_i      (request_to_validate)
  );

  ubft_promises #(
      .Replicas (Replicas),
      .GapCycles(2 * PaceCycles)
  ) u_promises (
      .*,
      .validated_i        (validated),
      .logged_i           (validated_o),
      .may_decide_i       (!draining),
      .decided_fast_o     (decided_fast),
      .received_i         (received_cell),
      .received_sender_i  (received_sender),
      .received_promises_i(peer_cell.promises),
      .behind_o           (behind),
      .news_i             (link_news || shipping_news),
      .promises_o         (promises),
      .versions_o         (cell_versions)
  );

  ubft_path_timer u_path_timer (
      .*,
      .timeout_i     (slow_path_timeout_i),
      .locked_i      (locked_o),
      .decided_i     (decided_o),
      .executed_i    (executed_o),
      .decided_fast_i(decided_fast),
      .peer_behind_i (behind != '0),
      .own_stored_i  (own_stored_o),
      .own_executed_i(batches_executed_o[int'(self_i)]),
      .slow_o        (stuck_o)
  );

  // Execution

  assign write_batch_o = prepare_to_log.batch;

  ubft_logger u_logger (
      .*,
      .base_i      (certified_i),
      .locked_i    (locked_o),
      .fetch_o     (log),
      .fetch_slot_o(slot_to_log)
  );

  ubft_executor #(
      .Replicas(Replicas)
  ) u_executor (
      .*,
      .base_i            (certified_i),
      .decided_i         (decided_o),
      .decided_fast_i    (decided_fast),
      .executed_batches_o(batches_executed_o),
      .fetch_o           (execute),
      .batch_i           (prepare_to_execute.batch),
      .draining_o        (draining),
      .burst_o           (log_read_o),
      .burst_ready_i     (read_ready_i[ExecutorId]),
      .rvalid_i          (answer_i[ExecutorId]),
      .rdata_i           (batch_t'(rdata_i))
  );

  logic unused;
  assign unused = ^{prepare_to_execute.topic, prepare_to_execute.view, prepare_to_log.topic,
                    prepare_to_log.view, read_ready_i[EngineId], answer_i[EngineId]};
endmodule
