// The slow path of CTB: writes the claim in `Work` to our register for its broadcaster, and then
// reads the other receivers'. It is `ok` if two memory nodes answered in time and showed no
// conflict.
//
// A register is two records, which take turns. docs/protocol.md says why that is enough.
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
    Spoil,
    Arm,
    Write,
    Read,
    Mark,
    Poll,
    Look,
    ReadBack,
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
  logic [9:0] turn_q;
  logic half_q, cooled, may_conflict_q, may_be_ours_q;
  logic [MemoryNodes-1:0] answered_q;
  logic [15:0] hot_q, next_half_q[MemoryNodes];  // by register
  node_t node;
  address_t marker;

  assign theirs = result_i.claim;
  assign register = {broadcaster_q, ours_q.purpose == PurposeModel};
  assign node = node_t'(Replicas) + node_t'(node_q);
  assign marker = marker_line(node, turn_q);

  // It times a turn, and then the pause after it.
  ubft_timer u_timer (
      .clk_i,
      .rst_ni,
      .limit_i  (cool_down_i),
      .clear_i  (state_q == Arm || state_q == Scan),
      .run_i    (1'b1),
      .expired_o(cooled)
  );

  function automatic address_t offset_of(replica_t owner, logic half);
    return address_t'({owner, half, 9'd0});
  endfunction

  // Everyone's, one after another, on a memory node.
  function automatic address_t block();
    address_t address = '0;
    for (int i = 0; i < 2 * Replicas; i++) begin
      if (register == 4'(i)) address = RegistersBase + address_t'(i * Replicas * RegisterBytes);
    end
    return address;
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
          perform(Next, CoolDown);
        end
        CoolDown: perform(Next, hot_q[register] ? CoolDown : Spoil);

        // A read that a failed queue pair has dropped must not leave an older one in its place.
        Spoil: perform(store(copy_of(self_i, our_half()), Blank), Arm);
        Arm: begin
          node_q <= next_node();
          perform(store(marker, Work), next_node() == '0 ? Write : Spoil);
        end
        Write: perform(write_to(node, block() + offset_of(self_i, our_half()), Work), Read);
        Read: perform(read_registers(node, block()), Mark);
        Mark: begin
          node_q <= next_node();
          perform(mark(node, marker), next_node() == '0 ? Poll : Write);
        end

        Poll:
        if (cooled || $countones(answered_q) == 2) begin
          hot_q[register] <= 1'b1;
          node_q <= '0;
          perform(Next, Scan);
        end else if (answered_q[node_q]) begin
          node_q <= next_node();
          perform(Next, Poll);
        end else perform(load(Other, marker, 7'd1), Look);
        Look:
        if (result_i.claim.purpose == PurposeNone && !cooled) begin
          perform(load(Other, copy_of(self_i, our_half()), 7'd1), ReadBack);
        end else begin
          node_q <= next_node();
          perform(Next, Poll);
        end
        ReadBack: perform(compare(Work, Other), Confirm);
        Confirm: begin
          answered_q[node_q] <= result_i.ok;
          if (result_i.ok) next_half_q[node_q][register] <= !our_half();
          node_q <= next_node();
          perform(Next, Poll);
        end

        Scan:
        if ($countones(answered_q) != 2) perform(Stop, Start);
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
      for (int i = 0; i < MemoryNodes; i++) next_half_q[i] <= '0;
    end
  end

`ifndef SYNTHESIS
  finds_a_conflict :
  cover property (@(posedge clk_i) rst_ni && step_i && state_q == Decide && result_i.ok);
  waits_to_cool_down :
  cover property (@(posedge clk_i) rst_ni && step_i && state_q == CoolDown && hot_q[register]);
`endif
endmodule
