// Visits one ring a cycle, and reads its next line if the lane's owner could take it.
//
// It does not wait for an answer before it asks again. A ring that has just delivered is read in a
// burst, since more is likely to follow. Each read is announced on `poll_o` as it is issued.
module ubft_poller
  import ubft_pkg::*;
  import ubft_map_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic     clk_i,
    input logic     rst_ni,
    input replica_t self_i,
    input replica_t leader_i,

    // The ring being visited, and what is known of it in the same cycle.
    output lane_t        lane_o,
    output replica_t     sender_o,
    input  count_t       head_i,       // its next line
    input  count_t       room_i,       // the first original that the lane cannot hold
    input  count_t       stored_i,     // the first original that it does not hold yet
    input  replica_set_t witnesses_i,  // whose echoes it wants

    input logic     delivered_i,
    input lane_t    delivered_lane_i,
    input replica_t delivered_sender_i,

    output logic  poll_valid_o,
    input  logic  poll_ready_i,
    output poll_t poll_o,

    output logic        arvalid_o,
    input  logic        arready_i,
    output logic [47:0] araddr_o,
    output logic [ 7:0] arlen_o
);
  // Bursts end on a multiple of this, so none crosses the end of a ring or of a 4 KiB page.
  localparam int BurstLines = 4;

  replica_set_t busy_q[Replicas+2];
  logic is_cell, is_source, wanted, advance;

  assign is_cell = lane_o == cell_lane(Replicas);
  assign is_source = sender_o == source_of(Replicas, lane_o, leader_i);
  assign wanted = sender_o != self_i && (is_cell || (is_source ?
      head_i != room_i : witnesses_i[sender_o] && head_i != stored_i));

  assign advance = poll_ready_i && (!arvalid_o || arready_i);
  assign poll_valid_o = advance && wanted;
  assign poll_o = '{
          kind: kind_of(Replicas, lane_o, leader_i, sender_o),
          lane: lane_o,
          sender: sender_o,
          limit: is_source ? room_i : stored_i
      };

  always_ff @(posedge clk_i) begin
    if (poll_valid_o) begin
      arvalid_o <= 1'b1;
      araddr_o  <= address_of(Replicas, lane_o, leader_i, sender_o, head_i);
      arlen_o   <= busy_q[int'(lane_o)][sender_o] && !is_cell ? 8'(~head_i % BurstLines) : '0;
      busy_q[int'(lane_o)][sender_o] <= 1'b0;
    end else if (arready_i) arvalid_o <= 1'b0;
    if (delivered_i) busy_q[int'(delivered_lane_i)][delivered_sender_i] <= 1'b1;

    if (advance) begin
      sender_o <= sender_o + 1'b1;
      if (sender_o == replica_t'(Replicas - 1)) begin
        sender_o <= '0;
        lane_o   <= is_cell ? '0 : lane_o + 1'b1;
      end
    end

    if (!rst_ni) begin
      arvalid_o <= 1'b0;
      lane_o    <= '0;
      sender_o  <= '0;
      for (int lane = 0; lane < Replicas + 2; lane++) busy_q[lane] <= '0;
    end
  end
endmodule
