// Joins the protocol's layers. It holds no state of its own.
module ubft_replica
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

    input  logic      proposal_valid_i,
    output logic      proposal_ready_o,
    input  proposal_t proposal_i,

    output decision_t decision_o,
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

    output logic         arvalid_o,
    input  logic         arready_i,
    output logic  [47:0] araddr_o,
    output logic  [ 7:0] arlen_o,
    input  logic         rvalid_i,
    input  line_t        rdata_i,
    input  logic         rerror_i,
    input  logic         rlast_i
);
  // Only a view change could move these.
  localparam view_t View = '0;
  localparam replica_t Leader = '0;

  // About what a RoCE stack needs to send one batch and one cell to every peer.
  localparam int PaceCycles = 32 * (Replicas - 1);

  // Requests, per origin.
  count_t batch_room[Replicas], batches_stored[Replicas];
  count_t batches_echoed[Replicas], batches_executed[Replicas];
  replica_set_t batch_witnesses[Replicas], batch_receivers[Replicas];

  // How far slots have got, in the order in which they pass.
  count_t slot_room, locked, delivered, validated, decided, executed;
  replica_set_t ctb_receivers, ctb_witnesses;

  promises_t promises;
  count_t promise_versions;
  replica_set_t peers;

  // Transport

  lane_t polled_lane, send_lane;
  logic polling_ctb, received, send;
  replica_t received_origin, received_sender;
  message_t message;
  count_t send_number;
  batch_t batch_to_send;
  body_t broadcast_to_send;
  count_t lane_stored[Replicas+2];
  replica_set_t lane_receivers[Replicas+2];

  for (genvar origin = 0; origin < Replicas; origin++) begin : gen_request_lane
    assign lane_stored[origin]    = batches_stored[origin];
    assign lane_receivers[origin] = batch_receivers[origin];
  end
  assign lane_stored[Replicas]      = locked;
  assign lane_receivers[Replicas]   = ctb_receivers;
  assign lane_stored[Replicas+1]    = promise_versions;
  assign lane_receivers[Replicas+1] = peers;

  // The cell has no limits, so it may as well be told CTB's.
  assign polling_ctb                = polled_lane >= ctb_lane(Replicas);

  ubft_line_reader #(
      .Replicas(Replicas)
  ) u_reader (
      .*,
      .leader_i   (Leader),
      .lane_o     (polled_lane),
      .room_i     (polling_ctb ? slot_room : batch_room[int'(polled_lane)]),
      .stored_i   (lane_stored[int'(polled_lane)]),
      .witnesses_i(polling_ctb ? ctb_witnesses : batch_witnesses[int'(polled_lane)]),
      .valid_o    (received),
      .origin_o   (received_origin),
      .sender_o   (received_sender),
      .message_o  (message)
  );

  ubft_line_writer #(
      .Replicas(Replicas)
  ) u_writer (
      .*,
      .leader_i      (Leader),
      .stored_i      (lane_stored),
      .receivers_i   (lane_receivers),
      .fetch_o       (send),
      .fetch_lane_o  (send_lane),
      .fetch_number_o(send_number),
      .batch_i       (batch_to_send),
      .broadcast_i   (broadcast_to_send),
      .promises_i    (promises)
  );

  // Requests

  logic own_room, own_batch_valid, own_batch_ready, propose, validate_request;
  replica_t propose_origin, validate_origin;
  count_t propose_serial, validate_serial;
  batch_t own_batch, batch_to_propose, request_to_validate;

  ubft_batcher #(
      .GapCycles(PaceCycles)
  ) u_batcher (
      .*,
      .room_i       (own_room),
      .batch_valid_o(own_batch_valid),
      .batch_ready_i(own_batch_ready),
      .batch_o      (own_batch)
  );

  ubft_request_pool #(
      .Replicas(Replicas)
  ) u_requests (
      .*,
      .leader_i          (Leader),
      .own_room_o        (own_room),
      .own_valid_i       (own_batch_valid),
      .own_ready_o       (own_batch_ready),
      .own_batch_i       (own_batch),
      .received_i        (received),
      .received_origin_i (received_origin),
      .received_sender_i (received_sender),
      .received_message_i(message),
      .executed_i        (batches_executed),
      .room_o            (batch_room),
      .stored_o          (batches_stored),
      .echoed_o          (batches_echoed),
      .witnesses_o       (batch_witnesses),
      .receivers_o       (batch_receivers),
      .send_i            (send && send_lane < ctb_lane(Replicas)),
      .send_origin_i     (replica_t'(send_lane)),
      .send_serial_i     (send_number),
      .send_batch_o      (batch_to_send),
      .propose_i         (propose),
      .propose_origin_i  (propose_origin),
      .propose_serial_i  (propose_serial),
      .propose_batch_o   (batch_to_propose),
      .validate_i        (validate_request),
      .validate_origin_i (validate_origin),
      .validate_serial_i (validate_serial),
      .validate_batch_o  (request_to_validate)
  );

  // Broadcast

  logic prepare_valid, validate_prepare, execute;
  broadcast_t prepare, prepare_to_validate, prepare_to_execute;

  ubft_ctb #(
      .Replicas(Replicas)
  ) u_ctb (
      .*,
      .leader_i          (Leader),
      .broadcast_i       (prepare_valid),
      .broadcast_body_i  (prepare),
      .received_i        (received),
      .received_sender_i (received_sender),
      .received_message_i(message),
      .released_i        (executed),
      .room_o            (slot_room),
      .locked_o          (locked),
      .delivered_o       (delivered),
      .peers_o           (ctb_receivers),
      .witnesses_o       (ctb_witnesses),
      .send_i            (send && send_lane == ctb_lane(Replicas)),
      .send_id_i         (send_number),
      .send_body_o       (broadcast_to_send),
      .validate_i        (validate_prepare),
      .validate_id_i     (validated),
      .validate_body_o   (prepare_to_validate),
      .execute_i         (execute),
      .execute_id_i      (executed),
      .execute_body_o    (prepare_to_execute)
  );

  // Consensus

  ubft_proposer #(
      .Replicas(Replicas)
  ) u_proposer (
      .*,
      .leading_i      (self_i == Leader),
      .view_i         (View),
      .echoed_i       (batches_echoed),
      .room_i         (locked != slot_room),
      .fetch_o        (propose),
      .fetch_origin_o (propose_origin),
      .fetch_serial_o (propose_serial),
      .batch_i        (batch_to_propose),
      .prepare_valid_o(prepare_valid),
      .prepare_o      (prepare)
  );

  ubft_validator #(
      .Replicas(Replicas)
  ) u_validator (
      .*,
      .leader_i       (Leader),
      .view_i         (View),
      .delivered_i    (delivered),
      .validated_o    (validated),
      .fetch_prepare_o(validate_prepare),
      .prepare_i      (prepare_to_validate),
      .executed_i     (batches_executed),
      .stored_i       (batches_stored),
      .fetch_request_o(validate_request),
      .fetch_origin_o (validate_origin),
      .fetch_serial_o (validate_serial),
      .request_i      (request_to_validate)
  );

  ubft_promises #(
      .Replicas (Replicas),
      .GapCycles(2 * PaceCycles)
  ) u_promises (
      .*,
      .view_i             (View),
      .validated_i        (validated),
      .decided_o          (decided),
      .received_i         (received && message.kind == KindPromises),
      .received_sender_i  (received_sender),
      .received_promises_i(promises_t'(message.body)),
      .promises_o         (promises),
      .versions_o         (promise_versions),
      .peers_o            (peers)
  );

  // Execution

  ubft_executor #(
      .Replicas(Replicas)
  ) u_executor (
      .*,
      .decided_i         (decided),
      .executed_o        (executed),
      .executed_batches_o(batches_executed),
      .fetch_o           (execute),
      .batch_i           (prepare_to_execute.batch)
  );

  logic unused;
  assign unused = ^{prepare_to_execute.topic, prepare_to_execute.view};
endmodule
