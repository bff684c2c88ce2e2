// The fast path of Consistent Tail Broadcast (CTB), for the leader's PREPAREs. An id is a slot.
//
// A follower locks each id once, and echoes it to the other followers (R4). It delivers the id when
// all of them have echoed the same; the leader delivers its own at once (R5).
module ubft_ctb
  import ubft_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic     clk_i,
    input logic     rst_ni,
    input count_t   first_i,
    input replica_t self_i,
    input tail_t    tail_i,
    input window_t  window_i,

    // From the slow path.
    input replica_t leader_i,
    input count_t   certified_i,
    input count_t   floor_i,      // the ids below it count as delivered
    input logic     restart_i,    // the locks start again at the floor

    // Only at the leader, and only while `locked_o` is short of `room_o`.
    input logic  broadcast_i,
    input body_t broadcast_body_i,

    // From ubft_line_reader. Only LOCK and LOCKED matter here.
    input logic     received_i,
    input replica_t received_sender_i,
    input message_t received_message_i,

    input  count_t       released_i,   // the slots below are executed, so their places are free
    output count_t       room_o,       // the first slot that we may not lock yet
    output count_t       locked_o,
    output count_t       delivered_o,
    output replica_set_t peers_o,      // who gets our lines
    output replica_set_t witnesses_o,  // whose echoes we need

    // Four read ports, each answering in the next cycle.
    input  logic   send_i,
    input  count_t send_id_i,
    output body_t  send_body_o,

    input  logic   validate_i,
    input  count_t validate_id_i,
    output body_t  validate_body_o,

    input  logic   log_i,
    input  count_t log_id_i,
    output body_t  log_body_o,

    input  logic   execute_i,
    input  count_t execute_id_i,
    output body_t  execute_body_o
);
  logic lock, echo;
  count_t [0:0] floor, locked, delivered;
  replica_t leader_q;  // for whom `peers_o` and `witnesses_o` were worked out

  assign lock = broadcast_i || (received_i && received_message_i.kind == KindLock);
  assign echo = received_i && received_message_i.kind == KindLocked;

  assign floor[0] = floor_i;
  assign locked_o = locked[0];
  assign delivered_o = delivered[0];

  always_ff @(posedge clk_i) begin
    // R13. The leader obeys this limit in ubft_proposer, and a follower in ubft_line_reader.
    room_o <= lower(released_i + count_t'(tail_i), certified_i + count_t'(window_i));
    // R4, R5
    if (leader_i != leader_q) begin
      leader_q <= leader_i;
      peers_o <= all_but(Replicas, self_i, leader_i);
      witnesses_o <= self_i == leader_i ? '0 : all_but(Replicas, self_i, leader_i);
    end

    if (!rst_ni) begin
      leader_q <= Nobody;
      {peers_o, witnesses_o} <= '0;
    end
  end

  table_read_t send, validate, log, execute;

  assign send     = '{valid: send_i, shelf: '0, number: send_id_i};
  assign validate = '{valid: validate_i, shelf: '0, number: validate_id_i};
  assign log      = '{valid: log_i, shelf: '0, number: log_id_i};
  assign execute  = '{valid: execute_i, shelf: '0, number: execute_id_i};

  // R4: the table stores only the next id, so none is locked twice.
  ubft_echo_table #(
      .Replicas(Replicas),
      .Depth   (SlotWindow),
      .Width   ($bits(body_t))
  ) u_table (
      .clk_i,
      .rst_ni,
      .first_i,
      .floor_i       (floor),
      .restart_i,
      .store_i       (lock),
      .store_shelf_i ('0),
      .store_number_i(broadcast_i ? locked_o : received_message_i.number),
      .store_entry_i (broadcast_i ? broadcast_body_i : received_message_i.body),
      .stored_o      (locked),
      .echo_i        (echo),
      .echo_series_i ('0),
      .echo_witness_i(received_sender_i),
      .echo_number_i (received_message_i.number),
      .echo_entry_i  (received_message_i.body),
      .witnesses_i   (witnesses_o),
      .agreed_o      (delivered),
      .read_a_i      (send),
      .entry_a_o     (send_body_o),
      .read_b_i      (validate),
      .entry_b_o     (validate_body_o),
      .read_c_i      (log),
      .entry_c_o     (log_body_o),
      .read_d_i      (execute),
      .entry_d_o     (execute_body_o)
  );

`ifndef SYNTHESIS
  broadcast_t prepare;
  count_t slot, unlocked_q;  // the second is the slot after our last lock
  view_t locked_view_q;
  logic unused;

  assign prepare = broadcast_i ? broadcast_body_i : received_message_i.body;
  assign slot = broadcast_i ? locked_o : received_message_i.number;
  assign unused = ^{prepare.topic, prepare.batch};

  always_ff @(posedge clk_i) begin
    if (lock) {locked_view_q, unlocked_q} <= {prepare.view, slot + 1'b1};
    if (!rst_ni) {locked_view_q, unlocked_q} <= {view_t'(0), first_i};
  end

  always_ff @(posedge clk_i)
    if (rst_ni && lock) begin
      // R4, R22
      locks_each_slot_once : assert (prepare.view != locked_view_q || !ahead(unlocked_q, slot));
      // R13
      locks_within_the_windows : assert (ahead(room_o, slot));
      // R21
      locks_nothing_during_a_restart : assert (!restart_i);
      // R3
      only_the_leader_broadcasts : assert (broadcast_i == (self_i == leader_i));
    end

  window_fills : cover property (@(posedge clk_i) rst_ni && locked_o == room_o);
`endif
endmodule
