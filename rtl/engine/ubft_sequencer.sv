// Gives the units turns, and hands their operations to the engine's clients one at a time.
//
// A turn lasts until its unit stops. A unit may call another, two deep; the callee finds the call
// in `op_o` when it is first stepped.
module ubft_sequencer
  import ubft_op_pkg::*;
(
    input  logic clk_i,
    input  logic rst_ni,
    input  logic enable_i,    // while it is low, no new turn starts
    output logic busy_o,      // a turn is under way, or about to start
    output logic stepping_o,  // from the cycle before a step until its operation starts

    // The units: see ubft_op_pkg.
    input  logic [Tasks-1:0] wants_i,
    output logic [Units-1:0] step_o,
    output unit_e            unit_o,  // whose step it is
    input  op_t              op_i,    // of `unit_o`
    output logic             ok_o,    // the outcome of its last operation or call

    // The clients. `start_o` and `done_i` each last one cycle.
    output op_t  op_o,
    output logic start_o,
    input  logic done_i,
    input  logic ok_i
);
  typedef enum logic [2:0] {
    Idle,
    BeginTurn,
    Step,       // `step_o` is high
    TakeOp,     // the unit's new operation is on `op_i`
    Dispatch,
    AwaitClient
  } state_e;

  state_e state_q;
  unit_e callers_q[2];
  logic [1:0] depth_q;  // of calls
  logic [Tasks-1:0] wants_q;
  logic [3:0] turn;

  assign busy_o = state_q != Idle || wants_q != '0;
  assign stepping_o = state_q == AwaitClient ? done_i : state_q != Idle;

  ubft_round_robin #(
      .Width(Tasks)
  ) u_turns (
      .clk_i,
      .rst_ni,
      .requests_i(wants_q),
      .pick_i    (state_q == Idle && wants_q != '0),
      .grant_o   (turn)
  );

  task automatic step(unit_e unit);
    unit_o <= unit;
    for (int i = 0; i < Units; i++) step_o[i] <= unit == unit_e'(i);
    state_q <= Step;
  endtask

  always_ff @(posedge clk_i) begin
    wants_q <= enable_i ? wants_i : '0;
    step_o  <= '0;
    start_o <= 1'b0;
    unique0 case (state_q)
      Idle: if (wants_q != '0) state_q <= BeginTurn;
      BeginTurn: step(unit_e'(turn));
      Step: state_q <= TakeOp;
      TakeOp: begin
        op_o    <= op_i;
        state_q <= Dispatch;
      end
      Dispatch:
      if (op_o.code == OpNext) step(unit_o);
      else if (op_o.code == OpCall) begin
        callers_q[depth_q[0]] <= unit_o;
        depth_q <= depth_q + 1'b1;
        step(unit_e'(op_o.callee));
      end else if (op_o.code != OpStop && op_o.code != OpSucceed) begin
        start_o <= 1'b1;
        state_q <= AwaitClient;
      end else if (depth_q != '0) begin
        ok_o    <= op_o.code == OpSucceed;
        depth_q <= depth_q - 1'b1;
        step(callers_q[depth_q[1]]);
      end else state_q <= Idle;
      AwaitClient:
      if (done_i) begin
        ok_o <= ok_i;
        step(unit_o);
      end
    endcase

    if (!rst_ni) begin
      state_q <= Idle;
      op_o    <= Stop;  // after a random OpCall, the hasher would take its own turn for a call
      {depth_q, wants_q, step_o, start_o} <= '0;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (rst_ni && state_q == Dispatch) begin
      calls_two_deep : assert (op_o.code != OpCall || depth_q != 2'd2);
    end
`endif
endmodule
