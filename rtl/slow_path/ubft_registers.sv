// The slow path of CTB: writes the claim in `Work` to our register for its broadcaster, and then
// reads the other receivers'. It is `ok` if two memory nodes answered in time and showed no
// conflict.
//
// A register is two records, which take turns. A read may pass a write, so the record goes between
// two receipts, and those are read back first. docs/protocol.md says why that is enough.
module ubft_registers
  import ubft_pkg::*;
  import ubft_map_pkg::*;
  import ubft_record_pkg::*;
  import ubft_op_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic    step_i,
    output op_t     op_o,
    output claim_t  claim_o,  // of this turn's receipts
    input  result_t result_i,
    input  op_t     call_i,

    input replica_t self_i,
    input cycles_t  cool_down_i,
    input rank_t    certified_i,
    input count_t   logged_i
);
  typedef enum logic [4:0] {
    Start,
    Inspect,
    CoolDown,
    Enlist,
    LookForLateMarker,
    PickToWrite,
    WriteRecord,
    WriteClosing,
    PickToRead,
    Arm,
    ReadReceipts,
    ReadRegisters,
    Mark,
    Poll,
    LookForMarker,
    CompareOpening,
    CompareClosing,
    Confirm,
    Scan,
    Match,
    Judge,
    HashLog,
    CompareLog,
    Verify,
    Decide
  } state_e;

  state_e state_q;
  localparam int RegisterBytes = 2 * RecordLines * 64;

  claim_t ours_q, theirs;
  replica_t broadcaster_q, owner_q;
  logic [3:0] register;
  logic [1:0] node_q;
  length_t turn_q;
  logic [9:0] question_q[MemoryNodes];
  logic half_q, cooled, may_conflict_q, may_be_ours_q, sees_marker, has_majority;
  logic [MemoryNodes-1:0] enlisted_q, to_read_q, answered_q, silent, probe;
  logic [15:0] hot_q, next_half_q[MemoryNodes];  // by register
  node_t node;
  address_t marker;

  assign theirs = result_i.claim;
  assign register = {broadcaster_q, ours_q.purpose == PurposeModel};
  assign node = node_t'(Replicas) + node_t'(node_q);
  assign marker = marker_line(node, question_q[node_q]);
  assign sees_marker = (state_q == LookForMarker || state_q == LookForLateMarker) &&
      result_i.claim.purpose == PurposeNone;
  assign has_majority = $countones(answered_q) == 2;
  assign claim_o = '{purpose: PurposeNone, id: turn_q, default: '0};

  // It times a turn's reads, and then the pause after the turn.
  ubft_timer u_timer (
      .clk_i,
      .rst_ni,
      .limit_i  (cool_down_i),
      .clear_i  (state_q == PickToWrite || state_q == Scan),
      .run_i    (1'b1),
      .expired_o(cooled)
  );

  for (genvar i = 0; i < MemoryNodes; i++) begin : gen_silence
    ubft_silence u_silence (
        .clk_i,
        .rst_ni,
        .asked_i      (step_i && node_q == i && state_q == Arm),
        .answered_i   (step_i && node_q == i && sees_marker),
        .turn_failed_i(step_i && state_q == Scan && !has_majority),
        .silent_o     (silent[i]),
        .probe_o      (probe[i])
    );
  end

  function automatic address_t offset_of(replica_t owner, logic half);
    return address_t'({owner, half, 9'd0});
  endfunction

  // Everyone's, one after another, on a memory node.
  function automatic address_t block_of(logic [3:0] broadcast);
    address_t address = '0;
    for (int i = 0; i < 2 * Replicas; i++) begin
      if (broadcast == 4'(i)) address = RegistersBase + address_t'(i * Replicas * RegisterBytes);
    end
    return address;
  endfunction

  // They take the place of our register for our own broadcasts, which we never use.
  function automatic address_t receipt(logic closing);
    return block_of({self_i, 1'b0}) + offset_of(self_i, 1'b0) | address_t'({closing, 6'd0});
  endfunction

  function automatic address_t copy_of(replica_t owner, logic half);
    return register_copy(node) | offset_of(owner, half);
  endfunction

  function automatic logic our_half();
    return next_half_q[node_q][register];
  endfunction

  function automatic logic [1:0] next_node();
    return node_q == 2'(MemoryNodes - 1) ? '0 : node_q + 1'b1;
  endfunction

  // Whether a claim that is not ours would stop us, if the broadcaster has signed it.
  function automatic logic may_conflict();
    if (ours_q.purpose == PurposeModel) begin
      return is_model_of(theirs, broadcaster_q) && theirs.id >= ours_q.id;
    end
    return theirs.purpose == PurposeCertify && theirs.rank.view >= ours_q.rank.view &&
        theirs.rank > certified_i;
  endfunction

  // Unless it is another prefix of our locks.
  function automatic logic may_be_ours();
    return theirs.purpose == PurposeCertify && theirs.rank.view == certified_i.view &&
        are_near(theirs.rank.length, certified_i.length) &&
            !ahead(count_t'(theirs.rank.length), logged_i);
  endfunction

  task automatic perform(op_t op, state_e then);
    op_o    <= op;
    state_q <= then;
  endtask

  // Goes on to the next node, and after the last to another state.
  task automatic go_round(op_t op, state_e again, state_e after);
    node_q <= next_node();
    perform(op, next_node() == '0 ? after : again);
  endtask

  always_ff @(posedge clk_i) begin
    if (cooled && state_q <= CoolDown) hot_q <= '0;

    // Wide comparisons get a cycle of their own, before the step that needs them.
    if (state_q == Judge) {may_conflict_q, may_be_ours_q} <= {may_conflict(), may_be_ours()};

    if (step_i) begin
      unique case (state_q)
        Start: begin
          broadcaster_q <= replica_t'(call_i.node);
          {node_q, answered_q, owner_q, half_q} <= '0;
          turn_q <= turn_q + 1'b1;
          perform(peek(Work), Inspect);
        end
        Inspect: begin
          ours_q <= result_i.claim;
          perform(stamp(Receipt, Blank, '0), CoolDown);
        end
        CoolDown: perform(Next, hot_q[register] ? CoolDown : Enlist);

        // A turn waits for only two answers, so a node that seems silent may just be the slowest.
        Enlist: begin
          enlisted_q[node_q] <= 1'b1;
          if (silent[node_q]) perform(load(Other, marker, 7'd1), LookForLateMarker);
          else go_round(Next, Enlist, PickToWrite);
        end
        LookForLateMarker: begin
          enlisted_q[node_q] <= sees_marker || probe[node_q];
          go_round(Next, Enlist, PickToWrite);
        end

        // All the writes go first, so that they have mostly landed when the reads come.
        PickToWrite: begin
          to_read_q <= enlisted_q;
          if (enlisted_q[node_q]) perform(write_line(node, receipt(1'b0), Receipt), WriteRecord);
          else go_round(Next, PickToWrite, PickToRead);
        end
        WriteRecord:
        perform(write_to(node, block_of(register) + offset_of(self_i, our_half()), Work),
                WriteClosing);
        WriteClosing: go_round(write_line(node, receipt(1'b1), Receipt), PickToWrite, PickToRead);

        PickToRead:
        if (to_read_q[node_q]) begin
          to_read_q[node_q]  <= 1'b0;
          question_q[node_q] <= question_q[node_q] + 1'b1;
          perform(Next, Arm);
        end else go_round(Next, PickToRead, Poll);
        Arm: perform(store(marker, Work), ReadReceipts);
        ReadReceipts: perform(read_receipts(node, receipt(1'b0)), ReadRegisters);
        ReadRegisters: perform(read_registers(node, block_of(register)), Mark);
        Mark: go_round(mark(node, marker), PickToRead, Poll);

        Poll:
        if (cooled || has_majority) begin
          hot_q[register] <= 1'b1;
          node_q <= '0;
          perform(Next, Scan);
        end else if (answered_q[node_q] || !enlisted_q[node_q]) go_round(Next, Poll, Poll);
        else perform(load(Other, marker, 7'd1), LookForMarker);
        LookForMarker:
        if (sees_marker && !cooled) perform(load(Other, receipts_copy(node), 7'd2), CompareOpening);
        else go_round(Next, Poll, Poll);
        CompareOpening: perform(compare(Receipt, Other), CompareClosing);
        CompareClosing: perform(result_i.ok ? compare(Receipt, Other + 1'b1) : Next, Confirm);
        Confirm:
        if (result_i.ok) begin
          answered_q[node_q] <= 1'b1;
          next_half_q[node_q][register] <= !our_half();
          go_round(Next, Poll, Poll);
        end else begin
          to_read_q[node_q] <= 1'b1;
          perform(Next, PickToRead);
        end

        Scan:
        if (!has_majority) perform(Stop, Start);
        else if (node_q == 2'(MemoryNodes)) perform(Succeed, Start);
        else begin
          {owner_q, half_q} <= {owner_q, half_q} + 1'b1;
          if (owner_q == replica_t'(Replicas) || !answered_q[node_q]) begin
            {node_q, owner_q, half_q} <= {node_q + 1'b1, 4'd0};
            perform(Next, Scan);
          end else if (owner_q == self_i || owner_q == broadcaster_q) perform(Next, Scan);
          else perform(load(Other, copy_of(owner_q, half_q)), Match);
        end
        Match: perform(compare(Work, Other), Judge);
        Judge: perform(Next, !result_i.ok && may_conflict_q ? HashLog : Scan);
        HashLog:
        if (may_be_ours_q) perform(hash_log(count_t'(result_i.claim.rank.length)), CompareLog);
        else perform(verify(Other, broadcaster_q), Decide);
        CompareLog: perform(compare(Digest, Other), Verify);
        Verify:
        if (result_i.same_hash) perform(Next, Scan);
        else perform(verify(Other, broadcaster_q), Decide);
        default:
        if (result_i.ok) perform(Stop, Start);
        else perform(Next, Scan);
      endcase
    end

    if (!rst_ni) begin
      state_q <= Start;
      {turn_q, hot_q} <= '0;
      for (int i = 0; i < MemoryNodes; i++) {next_half_q[i], question_q[i]} <= '0;
    end
  end

`ifndef SYNTHESIS
  finds_a_conflict :
  cover property (@(posedge clk_i) rst_ni && step_i && state_q == Decide && result_i.ok);
  reads_again :
  cover property (@(posedge clk_i) rst_ni && step_i && state_q == Confirm && !result_i.ok);
  waits_to_cool_down :
  cover property (@(posedge clk_i) rst_ni && step_i && state_q == CoolDown && hot_q[register]);
`endif
endmodule
