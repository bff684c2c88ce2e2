// Serves `pass_registers`: writes the message in `Work` to our register for its broadcaster, on
// each memory node, and then reads the other receivers' registers. One call is a *turn*.
//
// It is `ok` if two memory nodes answered in time (R33), and no register shows that the broadcaster
// has signed a conflicting message (R18, R29, R44).
module ubft_registers
  import ubft_pkg::*;
  import ubft_map_pkg::*;
  import ubft_record_pkg::*;
  import ubft_op_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic     clk_i,
    input logic     timer_clk_i,  // `clk_i`, but never gated
    input logic     rst_ni,
    input replica_t self_i,
    input logic     restarted_i,
    input cycles_t  cool_down_i,

    // The engine: see ubft_op_pkg.
    input  logic    step_i,
    output op_t     op_o,
    output claim_t  claim_o,   // of this turn's receipts
    input  result_t result_i,
    input  op_t     call_i,

    input rank_t  certified_i,  // our certificate
    input count_t logged_i      // the log holds our locks up to here
);
  typedef enum logic [4:0] {
    Start,
    StampReceipt,
    AwaitCoolDown,
    // For each node: whether to ask it in this turn
    EnlistNode,
    CheckLateMarker,
    // For each node: the three writes
    WriteOpening,
    WriteRegister,
    WriteClosing,
    // For each node: the three reads
    BeginReads,
    SetMarker,
    ReadReceipts,
    ReadRegisters,
    ReadOntoMarker,
    // Round the nodes, until two have answered or the time is up
    LoadMarker,
    CheckMarker,
    CompareOpening,
    CompareClosing,
    CheckReceipts,
    // For each half of each register that those two showed: whether it conflicts
    LoadTheirs,
    CompareWithOurs,
    CheckForConflict,
    HashLog,
    CompareWithLog,
    CheckLog,
    CheckSignature
  } state_e;

  // A register has two halves, each of one record.
  localparam int RegisterBytes = 2 * RecordLines * 64;

  state_e state_q;
  length_t turn_q;
  logic cooled;

  // The message, and which of our registers it goes to.
  claim_t ours_q;
  replica_t broadcaster_q;
  logic is_control_q;  // a control message, not a leader's question
  logic [3:0] register;

  // By register.
  logic [15:0] hot_q;  // written within the last cool-down
  logic [MemoryNodes-1:0][15:0] next_half_q;  // to write, on each node

  // The memory nodes.
  logic [1:0] node_q;
  node_t node;
  logic [MemoryNodes-1:0] enlisted_q, to_read_q, answered_q, silent, probe;
  logic [9:0] question_q[MemoryNodes];  // counts the reads of each, to pick a fresh marker
  address_t marker;
  logic sees_marker, has_majority;

  // The half register that is being checked.
  replica_t owner_q;
  logic half_q, may_conflict_q, may_be_ours_q;
  claim_t theirs;

  assign theirs = result_i.claim;
  assign register = {broadcaster_q, is_control_q};
  assign node = node_t'(Replicas) + node_t'(node_q);
  assign marker = marker_line(node, question_q[node_q]);
  assign sees_marker = (state_q == CheckMarker || state_q == CheckLateMarker) &&
      result_i.claim.purpose == PurposeNone;
  assign has_majority = $countones(answered_q) == 2;
  assign claim_o = '{purpose: PurposeNone, id: turn_q, default: '0};

  // It times a turn's reads (R33), and then the pause before the next write (R34).
  ubft_timer u_timer (
      .clk_i    (timer_clk_i),
      .rst_ni,
      .limit_i  (cool_down_i),
      .clear_i  (state_q == WriteOpening || state_q == LoadTheirs),
      .expired_o(cooled)
  );

  for (genvar i = 0; i < MemoryNodes; i++) begin : gen_silence
    ubft_silence u_silence (
        .clk_i,
        .rst_ni,
        .asked_i      (step_i && node_q == i && state_q == SetMarker),
        .answered_i   (step_i && node_q == i && sees_marker),
        .turn_failed_i(step_i && state_q == LoadTheirs && !has_majority),
        .silent_o     (silent[i]),
        .probe_o      (probe[i])
    );
  end

  // Where a memory node keeps every replica's register for one broadcast, one after another.
  function automatic address_t block_of(logic [3:0] broadcast);
    address_t address = '0;
    for (int i = 0; i < 2 * Replicas; i++) begin
      if (broadcast == 4'(i)) address = RegistersBase + address_t'(i * Replicas * RegisterBytes);
    end
    return address;
  endfunction

  function automatic address_t offset_of(replica_t owner, logic half);
    return address_t'({owner, half, 9'd0});
  endfunction

  function automatic address_t our_half();
    return block_of(register) + offset_of(self_i, next_half_q[node_q][register]);
  endfunction

  // We need no register for our own broadcasts, so the two receipts take its place.
  function automatic address_t receipt(logic closing);
    return block_of({self_i, 1'b0}) + offset_of(self_i, 1'b0) | address_t'({closing, 6'd0});
  endfunction

  function automatic address_t copy_of(replica_t owner, logic half);
    return register_copy(node) | offset_of(owner, half);
  endfunction

  function automatic logic [1:0] next_node();
    return node_q == 2'(MemoryNodes - 1) ? '0 : node_q + 1'b1;
  endfunction

  // Whether a message that differs from ours would stop us, if the broadcaster has signed it.
  // R29: a model does, under the same id or a later one.
  // R18, R44: a question does, of the same view or a later one, if it outranks our certificate.
  function automatic logic may_conflict();
    if (is_control_q) return is_model_of(theirs, broadcaster_q) && theirs.id >= ours_q.id;
    return is_certify(theirs) && theirs.rank.view >= ours_q.rank.view && theirs.rank > certified_i;
  endfunction

  // R18: a question does not stop us if our locks hold its prefix. Only its hash can tell.
  function automatic logic may_be_ours();
    return is_certify(theirs) && is_near_in_view(theirs.rank, certified_i) &&
        !ahead(end_of(theirs.rank), logged_i);
  endfunction

  task automatic perform(op_t op, state_e then);
    op_o    <= op;
    state_q <= then;
  endtask

  // Goes to state `again` for the next node, or to `after` from the last node.
  task automatic go_round(op_t op, state_e again, state_e after);
    node_q <= next_node();
    perform(op, next_node() == '0 ? after : again);
  endtask

  always_ff @(posedge clk_i) begin
    if (cooled && state_q inside {Start, StampReceipt, AwaitCoolDown}) hot_q <= '0;
    if (state_q == CheckForConflict) begin
      may_conflict_q <= may_conflict();
      may_be_ours_q  <= may_be_ours();
    end

    if (step_i) begin
      unique0 case (state_q)
        Start: begin
          broadcaster_q <= replica_t'(call_i.node);
          {node_q, answered_q, owner_q, half_q} <= '0;
          turn_q <= turn_q + 1'b1;
          // R46: after a restart we no longer know what our registers hold.
          if (restarted_i) perform(Stop, Start);
          else perform(peek(Work), StampReceipt);
        end
        StampReceipt: begin
          ours_q       <= result_i.claim;
          is_control_q <= result_i.claim.purpose == PurposeModel;
          perform(stamp(Receipt, Blank, '0), AwaitCoolDown);
        end
        // R34
        AwaitCoolDown: perform(Next, hot_q[register] ? AwaitCoolDown : EnlistNode);

        // R35. A turn waits for only two answers, so a node that seems silent may just be the
        // slowest. Its last marker shows whether it has answered since.
        EnlistNode: begin
          enlisted_q[node_q] <= 1'b1;
          if (silent[node_q]) perform(load(Other, marker, 7'd1), CheckLateMarker);
          else go_round(Next, EnlistNode, WriteOpening);
        end
        CheckLateMarker: begin
          enlisted_q[node_q] <= sees_marker || probe[node_q];
          go_round(Next, EnlistNode, WriteOpening);
        end

        // R32: the register goes between two receipts. Every node's writes go before any read, so
        // that they have mostly landed when the reads come.
        WriteOpening: begin
          to_read_q <= enlisted_q;
          if (enlisted_q[node_q]) perform(write_line(node, receipt(1'b0), Receipt), WriteRegister);
          else go_round(Next, WriteOpening, BeginReads);
        end
        WriteRegister: perform(write_record(node, our_half(), Work), WriteClosing);
        WriteClosing: go_round(write_line(node, receipt(1'b1), Receipt), WriteOpening, BeginReads);

        // R32: the receipts are read before the registers.
        BeginReads:
        if (to_read_q[node_q]) begin
          to_read_q[node_q]  <= 1'b0;
          question_q[node_q] <= question_q[node_q] + 1'b1;
          perform(Next, SetMarker);
        end else go_round(Next, BeginReads, LoadMarker);
        // Any line with a claim will do, since the last read overwrites it with zeros.
        SetMarker: perform(store(marker, Work), ReadReceipts);
        ReadReceipts: perform(read_receipts(node, receipt(1'b0)), ReadRegisters);
        ReadRegisters: perform(read_registers(node, block_of(register)), ReadOntoMarker);
        ReadOntoMarker: go_round(mark(node, marker), BeginReads, LoadMarker);

        LoadMarker:
        if (cooled || has_majority) begin
          hot_q[register] <= 1'b1;
          node_q <= '0;
          perform(Next, LoadTheirs);
        end else if (answered_q[node_q] || !enlisted_q[node_q]) begin
          go_round(Next, LoadMarker, LoadMarker);
        end else perform(load(Other, marker, 7'd1), CheckMarker);
        // R33: an answer that comes after the cool-down does not count.
        CheckMarker:
        if (sees_marker && !cooled) perform(load(Other, receipts_copy(node), 7'd2), CompareOpening);
        else go_round(Next, LoadMarker, LoadMarker);
        CompareOpening: perform(compare(Receipt, Other), CompareClosing);
        CompareClosing: perform(result_i.ok ? compare(Receipt, Other + 1'b1) : Next, CheckReceipts);
        CheckReceipts:
        if (result_i.ok) begin
          // R34: the write has landed, so the next one may take the other half.
          answered_q[node_q] <= 1'b1;
          next_half_q[node_q][register] <= !next_half_q[node_q][register];
          go_round(Next, LoadMarker, LoadMarker);
        end else begin
          // R32: the reads passed the writes, so read again.
          to_read_q[node_q] <= 1'b1;
          perform(Next, BeginReads);
        end

        LoadTheirs:
        if (!has_majority) perform(Stop, Start);  // R33
        else if (node_q == 2'(MemoryNodes)) perform(Succeed, Start);
        else begin
          {owner_q, half_q} <= {owner_q, half_q} + 1'b1;
          if (owner_q == replica_t'(Replicas) || !answered_q[node_q]) begin
            {node_q, owner_q, half_q} <= {node_q + 1'b1, 4'd0};
            perform(Next, LoadTheirs);
          end else if (owner_q == self_i || owner_q == broadcaster_q) perform(Next, LoadTheirs);
          else perform(load(Other, copy_of(owner_q, half_q)), CompareWithOurs);
        end
        CompareWithOurs: perform(compare(Work, Other), CheckForConflict);
        CheckForConflict: perform(Next, !result_i.ok && may_conflict_q ? HashLog : LoadTheirs);
        HashLog:
        if (may_be_ours_q) perform(hash_log(end_of(theirs.rank)), CompareWithLog);
        else perform(verify(Other, broadcaster_q), CheckSignature);
        CompareWithLog: perform(compare(Digest, Other), CheckLog);
        CheckLog:
        if (result_i.same_hash) perform(Next, LoadTheirs);
        else perform(verify(Other, broadcaster_q), CheckSignature);
        // R34: without the broadcaster's signature it is torn or forged, and no conflict.
        CheckSignature:
        if (result_i.ok) perform(Stop, Start);
        else perform(Next, LoadTheirs);
      endcase
    end

    if (!rst_ni) begin
      state_q <= Start;
      {turn_q, hot_q} <= '0;
      next_half_q <= '0;
      for (int i = 0; i < MemoryNodes; i++) question_q[i] <= '0;
    end
  end

`ifndef SYNTHESIS
  // With `$past` instead, the simulator would have to evaluate the core twice in each cycle.
  logic [15:0] still_hot_q;

  always_ff @(posedge clk_i) begin
    if (rst_ni) begin
      // R34
      stays_hot_for_a_cool_down : assert ((still_hot_q & ~hot_q) == '0);
    end
    still_hot_q <= cooled || !rst_ni ? '0 : hot_q;
  end

  always_ff @(posedge clk_i)
    if (rst_ni && step_i) begin
      if (state_q == WriteRegister) begin
        // R34
        writes_only_after_the_cool_down : assert (!hot_q[register]);
        // R32
        spares_the_place_of_its_receipts : assert (broadcaster_q != self_i);
      end
      if (state_q == ReadRegisters) begin
        // R32: another read could overwrite a copy that already counts.
        reads_only_a_node_that_owes_an_answer : assert (enlisted_q[node_q] && !answered_q[node_q]);
      end
      if (state_q == CompareWithOurs) begin
        // R33
        trusts_only_two_nodes_that_answered : assert (answered_q[node_q] && has_majority);
      end
    end

  finds_a_conflict :
  cover property (@(posedge clk_i) rst_ni && step_i && state_q == CheckSignature && result_i.ok);
  reads_again :
  cover property (@(posedge clk_i) rst_ni && step_i && state_q == CheckReceipts && !result_i.ok);
  waits_to_cool_down :
  cover property (@(posedge clk_i) rst_ni && step_i && state_q == AwaitCoolDown && hot_q[register]);
`endif
endmodule
