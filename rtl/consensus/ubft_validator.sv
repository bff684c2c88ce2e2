// Counts the delivered PREPAREs that this replica may promise, in slot order.
//
// It stays at one that is malformed, or whose batch has not come from its origin unchanged.
module ubft_validator
  import ubft_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic     clk_i,
    input logic     rst_ni,
    input count_t   first_i,
    input replica_t leader_i,
    input view_t    view_i,

    input  count_t delivered_i,
    output count_t validated_o,

    // Reads slot `validated_o`; the answer holds from the next cycle.
    output logic       fetch_prepare_o,
    input  broadcast_t prepare_i,

    // Per origin, the pool holds the batches from `executed_i` up to `stored_i`.
    input  count_t   executed_i     [Replicas],
    input  count_t   stored_i       [Replicas],
    output logic     fetch_request_o,
    output replica_t fetch_origin_o,
    output count_t   fetch_serial_o,
    input  batch_t   request_i
);
  typedef enum logic [2:0] {
    Idle,
    Inspect,
    Locate,
    FetchRequest,
    Compare,
    Accept
  } state_e;

  state_e state_q;
  count_t executed_q, stored_q;  // of the batch's origin; they only grow, so a cycle late is safe

  assign fetch_prepare_o = state_q == Idle && validated_o != delivered_i;
  assign fetch_request_o = state_q == FetchRequest;

  function automatic logic well_formed();
    return prepare_i.topic == TopicPrepare && prepare_i.view == view_i &&
        prepare_i.batch.origin < 4'(Replicas) && size_is_legal(prepare_i.batch.size);
  endfunction

  always_ff @(posedge clk_i) begin
    if (state_q != Idle) begin
      executed_q <= executed_i[int'(prepare_i.batch.origin)];
      stored_q   <= stored_i[int'(prepare_i.batch.origin)];
    end
    unique case (state_q)
      Idle: if (fetch_prepare_o) state_q <= Inspect;
      Inspect: begin
        fetch_origin_o <= replica_t'(prepare_i.batch.origin);
        fetch_serial_o <= prepare_i.batch.serial;
        if (well_formed()) state_q <= prepare_i.batch.origin == 4'(leader_i) ? Accept : Locate;
      end
      Locate: begin
        // A batch that was executed before cannot be compared, but none will execute it again.
        if (ahead(executed_q, fetch_serial_o)) state_q <= Accept;
        else if (ahead(stored_q, fetch_serial_o)) state_q <= FetchRequest;
      end
      FetchRequest: state_q <= Compare;
      Compare: state_q <= request_i == prepare_i.batch ? Accept : Locate;
      default: begin
        validated_o <= validated_o + 1;
        state_q     <= Idle;
      end
    endcase

    if (!rst_ni) begin
      state_q     <= Idle;
      validated_o <= first_i;
    end
  end

`ifndef SYNTHESIS
  compares_with_the_origin : cover property (@(posedge clk_i) rst_ni && state_q == Compare);
`endif
endmodule
