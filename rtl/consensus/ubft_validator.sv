// Counts the delivered PREPAREs that are valid (R6), in slot order.
//
// It stays at a PREPARE that is malformed, or whose batch has not come unchanged from its origin,
// directly or under its signature. Only a certificate takes it past such a slot.
module ubft_validator
  import ubft_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic     clk_i,
    input logic     rst_ni,
    input count_t   first_i,
    input replica_t self_i,

    // From the slow path: see `settled_t`.
    input replica_t leader_i,
    input count_t   certified_i,
    input logic     restart_i,

    input  count_t delivered_i,
    output count_t validated_o,

    // Reads slot `validated_o`; the answer holds from the next cycle.
    output logic       fetch_prepare_o,
    input  broadcast_t prepare_i,

    // By origin, the pool holds the direct batches from `executed_i` up to `stored_i`, and signed
    // ones up to `signed_i`. It answers a read in the next cycle.
    input  count_t [Replicas-1:0] executed_i,
    input  count_t [Replicas-1:0] stored_i,
    input  count_t [Replicas-1:0] signed_i,
    output batch_read_t           fetch_request_o,
    input  batch_t                request_i
);
  typedef enum logic [2:0] {
    Idle,
    CheckForm,
    AwaitRequest,  // until the pool has a direct or a signed copy; it tries each in turn
    FetchRequest,
    Compare,
    CheckMatch,
    Accept
  } state_e;

  // A batch is too wide to compare and act on in one cycle.
  localparam int Parts = 8;
  localparam int PartBits = $bits(batch_t) / Parts;

  state_e state_q;
  logic [Parts-1:0] same_q;
  replica_t origin_q;
  count_t serial_q;
  logic tries_signed_q;
  // The counts of the batch's origin, a cycle late. That is safe: a batch stays in the pool until
  // it is executed.
  count_t executed_q, stored_q, signed_q;

  assign fetch_prepare_o = state_q == Idle && ahead(delivered_i, validated_o);
  assign fetch_request_o = '{
          valid: state_q == FetchRequest,
          is_signed: tries_signed_q,
          origin: origin_q,
          serial: serial_q
      };

  function automatic logic well_formed();
    return prepare_i.topic == TopicPrepare &&
        prepare_i.batch.origin < 4'(Replicas) && size_is_legal(prepare_i.batch.size);
  endfunction

  always_ff @(posedge clk_i) begin
    if (state_q != Idle) begin
      executed_q <= executed_i[int'(prepare_i.batch.origin)];
      stored_q   <= stored_i[int'(prepare_i.batch.origin)];
      signed_q   <= signed_i[int'(prepare_i.batch.origin)];
    end
    unique0 case (state_q)
      Idle: if (fetch_prepare_o) state_q <= CheckForm;
      CheckForm: begin
        origin_q       <= replica_t'(prepare_i.batch.origin);
        serial_q       <= prepare_i.batch.serial;
        tries_signed_q <= 1'b0;
        if (well_formed()) begin
          // The leader's own batch came straight from its origin, and the leader trusts itself.
          if (prepare_i.batch.origin == 4'(leader_i) || self_i == leader_i) state_q <= Accept;
          else state_q <= AwaitRequest;
        end
      end
      AwaitRequest: begin
        // A batch that was executed before cannot be compared, but R10 will skip it.
        if (ahead(executed_q, serial_q)) state_q <= Accept;
        else if (ahead(tries_signed_q ? signed_q : stored_q, serial_q)) begin
          state_q <= FetchRequest;
        end else tries_signed_q <= !tries_signed_q;
      end
      FetchRequest: state_q <= Compare;
      Compare: begin
        for (int part = 0; part < Parts; part++) begin
          same_q[part] <=
              request_i[part*PartBits+:PartBits] == prepare_i.batch[part*PartBits+:PartBits];
        end
        state_q <= CheckMatch;
      end
      CheckMatch: begin
        state_q <= same_q == '1 ? Accept : AwaitRequest;
        tries_signed_q <= !tries_signed_q;
      end
      Accept: begin
        validated_o <= validated_o + 1;
        state_q     <= Idle;
      end
    endcase

    // R21: what is certified counts as validated.
    if (restart_i || ahead(certified_i, validated_o)) begin
      state_q     <= Idle;
      validated_o <= certified_i;
    end

    if (!rst_ni) begin
      state_q     <= Idle;
      validated_o <= first_i;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (rst_ni && state_q == Accept) begin
      // R6, R7
      accepts_only_what_is_well_formed : assert (well_formed());
      accepts_only_what_is_delivered : assert (ahead(delivered_i, validated_o));
    end

  compares_with_the_origin : cover property (@(posedge clk_i) rst_ni && state_q == Compare);
  compares_with_a_signed_batch :
  cover property (@(posedge clk_i) rst_ni && state_q == Compare && tries_signed_q);
`endif

  // ubft_line_reader has checked the view.
  logic unused;
  assign unused = ^prepare_i.view;
endmodule
