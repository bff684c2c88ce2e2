// Signed requests: signs our own next batches while we are slow, and takes each other origin's.
//
// We hold one per origin, from when it has that origin's next batch until all of it is executed.
// The leader sends it to all, and a follower to the leader, whose own choice it prefers.
module ubft_courier
  import ubft_pkg::*;
  import ubft_record_pkg::*;
  import ubft_op_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic    step_i,
    output op_t     op_o,
    output claim_t  claim_o,
    input  result_t result_i,
    output logic    wants_o,

    input replica_t     self_i,
    input replica_t     leader_i,
    input count_t       first_i,
    input replica_set_t mail_i,
    input logic         slow_i,
    input count_t       own_stored_i,

    // By origin. The pool holds the signed batches between these two.
    input  count_t [Replicas-1:0] executed_i,
    output count_t [Replicas-1:0] signed_o,
    output logic [Replicas-1:0]   waiting_o
);
  typedef enum logic [4:0] {
    Start,
    Take,
    Stamp,
    Sign,
    Scan,
    Inspect,
    Place,
    Choose,
    Hash,
    Compare,
    Verify,
    Admit,
    Give,
    Gave,
    KeepClaim,
    SendBatches,
    SendClaim
  } state_e;

  state_e state_q;
  replica_t sender, sender_q, origin_q;
  replica_set_t again_q;
  count_t serial_q, end_q, next_q;
  logic [3:0] batches_q, index_q;
  logic has_mail, own_due;

  for (genvar origin = 0; origin < Replicas; origin++) begin : gen_waiting
    assign waiting_o[origin] = ahead(signed_o[origin], executed_i[origin]);
  end

  assign own_due = slow_i && self_i != leader_i && !waiting_o[int'(self_i)] &&
      ahead(own_stored_i, executed_i[int'(self_i)]);
  assign wants_o = own_due || has_mail;

  ubft_inbox u_inbox (
      .clk_i,
      .rst_ni,
      .add_i  (mail_i | again_q),
      .take_i (step_i && state_q == Start && !own_due),
      .ready_o(has_mail),
      .peer_o (sender)
  );

  assign claim_o = '{
          purpose: PurposeRequest,
          subject: 4'(self_i),
          id: length_t'(batches_q),
          rank: rank_t'(serial_q),
          default: '0
      };

  function automatic logic is_request();
    return result_i.claim.purpose == PurposeRequest && result_i.claim.subject == 4'(origin_q) &&
        result_i.claim.id != '0 && result_i.claim.id <= length_t'(RecordLines);
  endfunction

  function automatic replica_set_t audience();
    return self_i == leader_i || origin_q == self_i ? '1 : only(leader_i);
  endfunction

  task automatic next_origin(op_t op);
    origin_q <= origin_q + 1'b1;
    perform(op, Scan);
  endtask

  task automatic perform(op_t op, state_e then);
    op_o    <= op;
    state_q <= then;
  endtask

  always_ff @(posedge clk_i) begin
    again_q <= '0;
    for (int origin = 0; origin < Replicas; origin++) begin
      if (!waiting_o[origin]) signed_o[origin] <= executed_i[origin];
    end
    if (step_i) begin
      unique case (state_q)
        Start: begin
          sender_q <= own_due ? self_i : sender;
          origin_q <= own_due ? self_i : '0;
          serial_q <= executed_i[int'(self_i)];
          index_q  <= '0;
          if (own_due) perform(Next, Take);
          else if (has_mail) perform(Next, Scan);
          else perform(Stop, Start);
        end
        Take:
        if (index_q == 4'(RecordLines) || serial_q + count_t'(index_q) == own_stored_i) begin
          batches_q <= index_q;
          perform(hash(Blank, 7'(index_q)), Stamp);
        end else begin
          index_q <= index_q + 1'b1;
          perform(take_batch(Segment | place_t'(index_q), serial_q + count_t'(index_q)), Take);
        end
        Stamp: perform(stamp(Work, Digest, only(self_i)), Sign);
        Sign: begin
          index_q <= '0;
          perform(sign(Work), Give);
        end

        Scan:
        if (origin_q == replica_t'(Replicas) || sender_q == self_i) perform(Stop, Start);
        else if (origin_q != self_i && (origin_q == sender_q || sender_q == leader_i ||
            self_i == leader_i)) begin
          perform(load(Work, mail_slot(sender_q, one_of(Requests, origin_q))), Inspect);
        end else next_origin(Next);
        Inspect: begin
          serial_q  <= count_t'(result_i.claim.rank.length);
          end_q     <= count_t'(result_i.claim.rank.length) + count_t'(4'(result_i.claim.id));
          batches_q <= 4'(result_i.claim.id);
          next_q    <= executed_i[int'(origin_q)];
          if (is_request()) perform(Next, Place);
          else next_origin(Next);
        end
        Place:
        if (ahead(end_q, next_q)) perform(compare(Work, one_of(Requests, origin_q)), Choose);
        else next_origin(Next);
        Choose:
        if (result_i.ok) next_origin(Next);
        else if (ahead(serial_q, next_q) ||
            (waiting_o[int'(origin_q)] && sender_q != leader_i)) begin
          again_q <= only(sender_q);
          next_origin(Next);
        end else perform(load(Segment, mail_slot(sender_q, one_of(Batches, origin_q))), Hash);
        Hash: perform(hash(Blank, 7'(batches_q)), Compare);
        Compare: perform(compare(Work, Digest), Verify);
        Verify:
        if (result_i.same_hash) perform(verify(Work, origin_q), Admit);
        else next_origin(Next);
        Admit: begin
          index_q <= '0;
          if (result_i.ok) perform(Next, Give);
          else next_origin(Next);
        end

        Give: begin
          index_q <= index_q + 1'b1;
          if (index_q == batches_q) perform(copy(one_of(Batches, origin_q), Segment), KeepClaim);
          else begin
            perform(give_batch(Segment | place_t'(index_q), origin_q, serial_q + count_t'(index_q)),
                Gave);
          end
        end
        Gave:
        if (result_i.ok) perform(Next, Give);
        else next_origin(Next);
        KeepClaim: begin
          signed_o[int'(origin_q)] <= serial_q + count_t'(batches_q);
          perform(copy(one_of(Requests, origin_q), Work), SendBatches);
        end
        SendBatches: perform(send(one_of(Batches, origin_q), audience()), SendClaim);
        default: next_origin(send(one_of(Requests, origin_q), audience()));
      endcase
    end

    if (!rst_ni) begin
      state_q <= Start;
      again_q <= '0;
      for (int origin = 0; origin < Replicas; origin++) signed_o[origin] <= first_i;
    end
  end
endmodule
