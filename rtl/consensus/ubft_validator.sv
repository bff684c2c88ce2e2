// Counts the delivered PREPAREs that this replica may promise, in slot order.
//
// It stays at one that is malformed, or whose batch has not come from its origin unchanged,
// directly or under its signature. What is certified counts as validated.
module ubft_validator
  import ubft_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic     clk_i,
    input logic     rst_ni,
    input count_t   first_i,
    input replica_t self_i,
    input replica_t leader_i,
    input count_t   certified_i,
    input logic     restart_i,

    input  count_t delivered_i,
    output count_t validated_o,

    // Reads slot `validated_o`; the answer holds from the next cycle.
    output logic       fetch_prepare_o,
    input  broadcast_t prepare_i,

    // Per origin, the pool holds the batches from `executed_i` up to `stored_i`, and signed ones up
    // to `signed_i`.
    input  count_t [Replicas-1:0] executed_i,
    input  count_t [Replicas-1:0] stored_i,
    input  count_t [Replicas-1:0] signed_i,
    output logic                  fetch_request_o,
    output logic                  fetch_signed_o,
    output replica_t              fetch_origin_o,
    output count_t                fetch_serial_o,
    input  batch_t                request_i
);
  typedef enum logic [2:0] {
    Idle,
    Inspect,
    Locate,
    FetchRequest,
    Compare,
    Judge,
    Accept
  } state_e;

  // A batch is too wide to compare and act on in one cycle.
  localparam int Parts = 8;
  localparam int PartBits = $bits(batch_t) / Parts;

  state_e state_q;
  logic [Parts-1:0] same_q;
  // Of the batch's origin. What they once covered stays in the pool, so a cycle late is safe.
  count_t executed_q, stored_q, signed_q;

  assign fetch_prepare_o = state_q == Idle && ahead(delivered_i, validated_o);
  assign fetch_request_o = state_q == FetchRequest;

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
    unique case (state_q)
      Idle: if (fetch_prepare_o) state_q <= Inspect;
      Inspect: begin
        fetch_origin_o <= replica_t'(prepare_i.batch.origin);
        fetch_serial_o <= prepare_i.batch.serial;
        fetch_signed_o <= 1'b0;
        if (well_formed()) begin
          state_q <= prepare_i.batch.origin == 4'(leader_i) || self_i == leader_i ? Accept : Locate;
        end
      end
      Locate: begin
        // A batch that was executed before cannot be compared, but none will execute it again.
        if (ahead(executed_q, fetch_serial_o)) state_q <= Accept;
        else if (ahead(fetch_signed_o ? signed_q : stored_q, fetch_serial_o)) begin
          state_q <= FetchRequest;
        end else fetch_signed_o <= !fetch_signed_o;
      end
      FetchRequest: state_q <= Compare;
      Compare: begin
        for (int part = 0; part < Parts; part++) begin
          same_q[part] <=
              request_i[part*PartBits+:PartBits] == prepare_i.batch[part*PartBits+:PartBits];
        end
        state_q <= Judge;
      end
      Judge: begin
        state_q <= same_q == '1 ? Accept : Locate;
        fetch_signed_o <= !fetch_signed_o;
      end
      default: begin
        validated_o <= validated_o + 1;
        state_q     <= Idle;
      end
    endcase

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
  compares_with_the_origin : cover property (@(posedge clk_i) rst_ni && state_q == Compare);
  compares_with_a_signed_batch :
  cover property (@(posedge clk_i) rst_ni && state_q == Compare && fetch_signed_o);
`endif

  // The reader has checked it.
  logic unused;
  assign unused = ^prepare_i.view;
endmodule
