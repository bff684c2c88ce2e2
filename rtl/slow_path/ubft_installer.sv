// Installs each certificate that outranks ours (R20): makes the log hold its prefix, and passes the
// certificate on.
//
// If the view is new or the log lacked the prefix, it freezes the fast path, and restarts it at the
// prefix's end (R21).
module ubft_installer
  import ubft_pkg::*;
  import ubft_map_pkg::*;
  import ubft_record_pkg::*;
  import ubft_op_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic     clk_i,
    input logic     rst_ni,
    input count_t   first_i,
    input replica_t self_i,
    input window_t  window_i,

    // The engine: see ubft_op_pkg.
    output logic    wants_o,
    input  logic    step_i,
    output op_t     op_o,
    input  result_t result_i,

    input replica_set_t mail_i,         // who has just sent a record; our own bit is for `Ask`
    input progress_t    progress_i,
    input count_t       anchored_i,     // see ubft_hasher
    input view_t        lowest_view_i,  // certificates of earlier views are refused
    input rank_t        opened_i,       // the last question that we signed to open a view

    output rank_t    certified_o,   // our certificate
    output replica_t leader_o,      // of its view
    output logic     frozen_o,      // the fast path must neither lock nor promise
    output logic     restart_o,     // for one cycle: its locks start again at `certified_o`
    output logic     conflict_o,    // we may lock no more in this view
    output logic     left_behind_o  // for good: no peer still holds the slots that we lack
);
  typedef enum logic [4:0] {
    Start,
    // Whether the certificate is better than ours, and holds
    PeekOwn,
    CheckRank,
    MeasureDistance,
    VerifySigners,
    // Whether our log holds its prefix
    HashLog,
    CompareWithLog,
    CheckLog,
    // If not, catch-up
    FetchPrefix,
    HashStage,
    CompareWithStage,
    CheckStage,
    // If the fast path must restart
    Freeze,
    LoadFromStage,
    StoreToLog,
    // The certificate becomes ours
    Install,
    SendCertificate,
    AnchorLog,
    Thaw
  } state_e;

  state_e state_q;
  rank_t rank_q;  // of the new certificate
  count_t length, slot_q;
  logic outranks_q, too_far_q, same_view_q;
  logic log_differs_q;  // our log reaches as far as the prefix, but holds other batches
  logic fetched_q;

  assign length = end_of(rank_q);

  replica_t next_sender, sender;
  logic put_back_q;

  ubft_inbox u_inbox (
      .clk_i,
      .rst_ni,
      .add_i     (mail_i),
      .ready_o   (wants_o),
      .next_o    (next_sender),
      .take_i    (step_i && state_q == Start),
      .taken_o   (sender),
      .put_back_i(put_back_q)
  );

  // R42: while we open a view, a certificate of an earlier one does not count.
  function automatic logic outranks_ours();
    return is_certify(result_i.claim) && result_i.claim.rank > certified_o &&
        result_i.claim.rank.view >= lowest_view_i;
  endfunction

  // R27: the sender's log no longer holds the segment of our first undecided slot.
  function automatic logic is_too_far();
    return !are_near(rank_q.length, certified_o.length) ||
        ahead(length, segment_of(progress_i.decided) + retained(window_i));
  endfunction

  // R27: the prefix would overwrite decisions that the kvstore has yet to take.
  function automatic logic overwrites_decisions();
    return ahead(length, progress_i.executed + retained(window_i));
  endfunction

  // We have locked the whole prefix, so we need not fetch it.
  function automatic logic is_being_logged();
    return ahead(length, progress_i.logged) && !ahead(length, progress_i.locked);
  endfunction

  // R22: a restart at `length` would drop locks of this view.
  function automatic logic drops_locks();
    return same_view_q && ahead(progress_i.locked, length);
  endfunction

  // R22: a prefix that we signed to open the view counts as locked.
  function automatic logic drops_the_opening();
    return opened_i.view == rank_q.view && opened_i.length > rank_q.length;
  endfunction

  task automatic perform(op_t op, state_e then);
    op_o    <= op;
    state_q <= then;
  endtask

  task automatic try_again_later();
    put_back_q <= 1'b1;
    perform(Next, Thaw);
  endtask

  // Hashing what is decided moves the last anchor up, so that we fetch as little as we can.
  task automatic begin_catch_up();
    perform(hash_log(progress_i.decided), FetchPrefix);
  endtask

  always_ff @(posedge clk_i) begin
    {put_back_q, restart_o} <= '0;
    if (state_q == CheckRank) outranks_q <= outranks_ours();

    if (step_i) begin
      unique0 case (state_q)
        Start: begin
          {log_differs_q, fetched_q} <= '0;
          if (!wants_o) perform(Stop, Start);
          else if (next_sender == self_i) perform(copy(Work, Ask), PeekOwn);
          else perform(load_mail(Work, next_sender, Certificate), CheckRank);
        end
        PeekOwn: perform(peek(Work), CheckRank);
        CheckRank: begin
          rank_q <= result_i.claim.rank;
          if (outranks_q && is_quorum(Replicas, result_i.signers)) perform(Next, MeasureDistance);
          else perform(Stop, Start);
        end
        MeasureDistance: begin
          same_view_q <= rank_q.view == certified_o.view;
          too_far_q   <= is_too_far();
          perform(Next, VerifySigners);
        end
        // ubft_tally has verified each signature on our own question.
        VerifySigners:
        if (!too_far_q && (overwrites_decisions() || is_being_logged())) try_again_later();
        else perform(sender == self_i ? Next : verify_quorum(Work), HashLog);

        HashLog:
        if (sender != self_i && !result_i.ok) perform(Stop, Start);
        else if (too_far_q) begin
          left_behind_o <= 1'b1;
          perform(Stop, Start);
        end else if (ahead(length, progress_i.logged)) begin_catch_up();
        else perform(hash_log(length), CompareWithLog);
        CompareWithLog: perform(compare(Work, Digest), CheckLog);
        CheckLog: begin
          log_differs_q <= !result_i.same_hash;
          if (!result_i.same_hash) begin_catch_up();
          else perform(Next, same_view_q ? Install : Freeze);
        end

        FetchPrefix: begin
          slot_q    <= anchored_i;
          fetched_q <= 1'b1;
          perform(fetch_prefix(sender, length), HashStage);
        end
        HashStage:
        if (result_i.ok) perform(hash_stage(length), CompareWithStage);
        else perform(Stop, Start);
        CompareWithStage: perform(compare(Work, Digest), CheckStage);
        // R20: nothing that was fetched reaches the log unless its hash is the certificate's.
        CheckStage:
        if (result_i.same_hash) perform(Next, Freeze);
        else perform(Stop, Start);

        // The first step here freezes the fast path. A lock that was under way is stored by the
        // next step, so from then on we only wait for the logger.
        Freeze: begin
          frozen_o <= 1'b1;
          if (!frozen_o || progress_i.logged != progress_i.locked) perform(Next, Freeze);
          // Locks that came while we fetched may hold the prefix. Look again before dropping them.
          else if (drops_locks() && !log_differs_q) try_again_later();
          else perform(Next, fetched_q ? LoadFromStage : Install);
        end
        LoadFromStage:
        if (ahead(length, slot_q)) begin
          perform(load(Segment, staged_line(window_i, slot_q), in_segment(slot_q, length)),
                  StoreToLog);
        end else perform(Next, Install);
        StoreToLog: begin
          slot_q <= slot_q + SegmentSlots;
          perform(store(log_line(window_i, slot_q), Segment, in_segment(slot_q, length)),
                  LoadFromStage);
        end

        Install: begin
          certified_o <= rank_q;
          leader_o    <= leader_of(Replicas, rank_q.view);
          restart_o   <= frozen_o;  // R21
          // R22: once we have dropped a lock, we lock no more until the next view.
          if (same_view_q) conflict_o <= conflict_o || (frozen_o && drops_locks());
          else conflict_o <= drops_the_opening();
          perform(copy(Certificate, Work), SendCertificate);
        end
        SendCertificate: perform(send(Certificate), frozen_o ? AnchorLog : Thaw);
        // New locks may overwrite the oldest slots that were fetched, so hash those first.
        AnchorLog: perform(hash_log(progress_i.decided), Thaw);
        Thaw: begin
          frozen_o <= 1'b0;
          perform(Stop, Start);
        end
      endcase
    end

    if (!rst_ni) begin
      state_q <= Start;
      certified_o <= genesis(first_i);
      {leader_o, frozen_o, restart_o, conflict_o, left_behind_o, put_back_q} <= '0;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (rst_ni && restart_o) begin
      // R43 is what ensures this.
      keeps_what_is_decided : assert (!ahead(progress_i.decided, length));
      leaders_take_turns : assert (int'(leader_o) == int'(certified_o.view) % Replicas);
    end

  always_ff @(posedge clk_i)
    if (rst_ni && step_i) begin
      // R27
      stops_once_left_behind : assert (state_q != Start || !left_behind_o);
      if (state_q == StoreToLog) begin
        // R21
        changes_the_log_only_while_frozen :
        assert (frozen_o && progress_i.logged == progress_i.locked);
        // R27
        keeps_what_the_kvstore_lacks : assert (!overwrites_decisions());
      end
      if (state_q == Install) begin
        // R20
        certificate_only_rises : assert (rank_q > certified_o);
        // R21
        restarts_unless_the_log_holds_the_prefix :
        assert (frozen_o || (rank_q.view == certified_o.view && !ahead(length, progress_i.logged)));
        // R42
        installs_no_view_before_the_one_it_opens : assert (rank_q.view >= lowest_view_i);
      end
    end

  catches_up : cover property (@(posedge clk_i) rst_ni && step_i && state_q == StoreToLog);
  is_left_behind : cover property (@(posedge clk_i) rst_ni && left_behind_o);
`endif
endmodule
