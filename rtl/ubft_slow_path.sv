// Joins the units that take turns on the engine, and tells the fast path what they have settled.
module ubft_slow_path
  import ubft_pkg::*;
  import ubft_record_pkg::*;
  import ubft_op_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic     clk_i,
    input logic     rst_ni,
    input count_t   first_i,
    input replica_t self_i,
    input cycles_t  retry_period_i,
    input cycles_t  cool_down_i,
    input cycles_t  view_timeout_i,
    input window_t  window_i,

    output logic [Tasks-1:0] wants_o,
    input  logic [Units-1:0] step_i,
    output op_t              op_o,
    input  unit_e            unit_i,
    output claim_t           claim_o,
    input  op_t              call_i,
    input  result_t          result_i,

    input replica_set_t mail_i,
    input replica_set_t resend_i,
    input logic         stuck_i,  // by our own timers
    input logic         slow_i,   // by anyone's
    input count_t       locked_i,
    input count_t       logged_i,
    input count_t       delivered_i,
    input count_t       validated_i,
    input view_t        debt_view_i,
    input count_t       debt_i,
    input count_t       decided_i,
    input count_t       executed_i,

    input  count_t [Replicas-1:0] batches_executed_i,
    input  count_t                own_stored_i,
    output count_t [Replicas-1:0] batches_signed_o,
    output logic                  signed_waiting_o,

    output order_t order_o,   // for a segment of a peer's log
    input  logic   arrived_i,

    output view_t    log_view_o,
    output replica_t leader_o,     // of that view
    output count_t   certified_o,
    output count_t   delivered_floor_o,
    output count_t   committed_o,
    output logic     active_o,     // we know of no later view
    output logic     promising_o,  // and the log is not being replaced
    output logic     locking_o,    // and our locks of this view still stand
    output logic     restart_o,    // for one cycle, with a new `certified_o`

    output view_t        view_o,
    output replica_set_t ignored_o,
    output logic         left_behind_o
);
  rank_t certified, asked, opened, own_commit, peer_commits[Replicas], commits[Replicas];
  op_t courier_op, asker_op, voter_op, installer_op, announcer_op, listener_op, suspicion_op;
  op_t opener_op, view_checker_op, resender_op, hasher_op, tally_op, registers_op, fetcher_op;
  claim_t courier_claim, asker_claim, voter_claim, announcer_claim, listener_claim;
  claim_t suspicion_claim, tally_claim, registers_claim;
  count_t anchored;
  logic [Replicas-1:0] signed_waiting;
  logic frozen, conflict, gathered, deliver, enter, summarised, opening, expired;

  assign log_view_o = certified.view;
  assign certified_o = count_t'(certified.length);
  assign delivered_floor_o = deliver ? count_t'(asked.length) : certified_o;
  assign active_o = view_o == certified.view && !left_behind_o;
  assign promising_o = active_o && !frozen;
  assign locking_o = promising_o && !conflict;
  assign signed_waiting_o = signed_waiting != '0;

  for (genvar replica = 0; replica < Replicas; replica++) begin : gen_commits
    assign commits[replica] = replica == self_i ? own_commit : peer_commits[replica];
  end

  always_comb begin
    case (unit_i)
      UnitCourier: op_o = courier_op;
      UnitAsker: op_o = asker_op;
      UnitVoter: op_o = voter_op;
      UnitInstaller: op_o = installer_op;
      UnitAnnouncer: op_o = announcer_op;
      UnitListener: op_o = listener_op;
      UnitSuspicion: op_o = suspicion_op;
      UnitOpener: op_o = opener_op;
      UnitViewChecker: op_o = view_checker_op;
      UnitResender: op_o = resender_op;
      UnitHasher: op_o = hasher_op;
      UnitTally: op_o = tally_op;
      UnitRegisters: op_o = registers_op;
      default: op_o = fetcher_op;
    endcase
  end

  always_ff @(posedge clk_i)
    if (call_i.code == OpStamp) begin
      unique case (unit_i)
        UnitCourier: claim_o <= courier_claim;
        UnitAsker: claim_o <= asker_claim;
        UnitVoter: claim_o <= voter_claim;
        UnitAnnouncer: claim_o <= announcer_claim;
        UnitListener: claim_o <= listener_claim;
        UnitSuspicion: claim_o <= suspicion_claim;
        UnitRegisters: claim_o <= registers_claim;
        default: claim_o <= tally_claim;
      endcase
    end

  // A round

  ubft_courier #(
      .Replicas(Replicas)
  ) u_courier (
      .*,
      .step_i    (step_i[UnitCourier]),
      .op_o      (courier_op),
      .claim_o   (courier_claim),
      .wants_o   (wants_o[UnitCourier]),
      .leader_i  (leader_o),
      .executed_i(batches_executed_i),
      .signed_o  (batches_signed_o),
      .waiting_o (signed_waiting)
  );

  ubft_asker u_asker (
      .*,
      .step_i     (step_i[UnitAsker]),
      .op_o       (asker_op),
      .claim_o    (asker_claim),
      .wants_o    (wants_o[UnitAsker]),
      .leader_i   (leader_o),
      .active_i   (active_o),
      .view_i     (view_o),
      .opening_i  (opening),
      .certified_i(certified),
      .gathered_o (gathered)
  );

  ubft_voter #(
      .Replicas(Replicas)
  ) u_voter (
      .*,
      .step_i     (step_i[UnitVoter]),
      .op_o       (voter_op),
      .claim_o    (voter_claim),
      .wants_o    (wants_o[UnitVoter]),
      .leader_i   (leader_o),
      .locking_i  (locking_o),
      .view_i     (view_o),
      .certified_i(certified),
      .deliver_o  (deliver),
      .enter_o    (enter),
      .asked_o    (asked),
      .opened_o   (opened)
  );

  ubft_installer #(
      .Replicas(Replicas)
  ) u_installer (
      .*,
      .step_i       (step_i[UnitInstaller]),
      .op_o         (installer_op),
      .wants_o      (wants_o[UnitInstaller]),
      .mail_i       (mail_i | (gathered ? only(self_i) : '0)),
      .lowest_view_i(opening ? view_o : '0),
      .opened_i     (opened),
      .anchored_i   (anchored),
      .certified_o  (certified),
      .frozen_o     (frozen),
      .conflict_o   (conflict)
  );

  ubft_announcer u_announcer (
      .*,
      .step_i      (step_i[UnitAnnouncer]),
      .op_o        (announcer_op),
      .claim_o     (announcer_claim),
      .wants_o     (wants_o[UnitAnnouncer]),
      .view_i      (view_o),
      .certified_i (certified),
      .committed_o (own_commit),
      .summarised_o(summarised)
  );

  ubft_listener #(
      .Replicas(Replicas)
  ) u_listener (
      .*,
      .step_i     (step_i[UnitListener]),
      .op_o       (listener_op),
      .claim_o    (listener_claim),
      .wants_o    (wants_o[UnitListener]),
      .committed_o(peer_commits)
  );

  ubft_commit_counter #(
      .Replicas(Replicas)
  ) u_commit_counter (
      .*,
      .certified_i(certified),
      .commits_i  (commits),
      .decided_o  (committed_o)
  );

  // Changing view

  ubft_view_timer #(
      .Replicas(Replicas)
  ) u_view_timer (
      .*,
      .timeout_i      (view_timeout_i),
      .view_i         (view_o),
      .active_i       (active_o),
      .kvstore_waits_i(executed_i != decided_i),
      .waiting_i      (signed_waiting),
      .executed_i     (batches_executed_i),
      .expired_o      (expired)
  );

  ubft_suspicion #(
      .Replicas(Replicas)
  ) u_suspicion (
      .*,
      .step_i          (step_i[UnitSuspicion]),
      .op_o            (suspicion_op),
      .claim_o         (suspicion_claim),
      .wants_o         (wants_o[UnitSuspicion]),
      .expired_i       (expired),
      .certified_view_i(certified.view),
      .enter_i         (enter),
      .entered_view_i  (asked.view)
  );

  ubft_opener #(
      .Replicas(Replicas)
  ) u_opener (
      .*,
      .step_i     (step_i[UnitOpener]),
      .op_o       (opener_op),
      .wants_o    (wants_o[UnitOpener]),
      .mail_i     (mail_i | (summarised ? only(self_i) : '0)),
      .view_i     (view_o),
      .certified_i(certified),
      .opening_o  (opening)
  );

  ubft_view_checker #(
      .Replicas(Replicas)
  ) u_view_checker (
      .*,
      .step_i(step_i[UnitViewChecker]),
      .op_o  (view_checker_op)
  );

  // What both use

  ubft_resender #(
      .Replicas(Replicas)
  ) u_resender (
      .*,
      .step_i (step_i[UnitResender]),
      .op_o   (resender_op),
      .wants_o(wants_o[UnitResender])
  );

  ubft_hasher u_hasher (
      .*,
      .step_i    (step_i[UnitHasher]),
      .op_o      (hasher_op),
      .wants_o   (wants_o[UnitHasher]),
      .anchored_o(anchored)
  );

  ubft_tally #(
      .Replicas(Replicas)
  ) u_tally (
      .*,
      .step_i (step_i[UnitTally]),
      .op_o   (tally_op),
      .claim_o(tally_claim)
  );

  ubft_registers #(
      .Replicas(Replicas)
  ) u_registers (
      .*,
      .step_i     (step_i[UnitRegisters]),
      .op_o       (registers_op),
      .claim_o    (registers_claim),
      .certified_i(certified)
  );

  ubft_fetcher u_fetcher (
      .*,
      .step_i    (step_i[UnitFetcher]),
      .op_o      (fetcher_op),
      .anchored_i(anchored)
  );
endmodule
