// Where each message lives in its receiver's memory.
//
// A lane is one numbered series of messages. Lane o carries origin o's batches, the next lane the
// leader's broadcasts, and the last one promises. Each sender has a ring per lane at each
// receiver: the lane's source fills it with originals, any other sender with echoes.
package ubft_map_pkg;
  import ubft_pkg::*;

  localparam logic [47:0] RegionsBase = 48'h1000_0000;

  typedef logic [3:0] lane_t;

  function automatic lane_t ctb_lane(int replicas);
    return cell_lane(replicas) - 1'b1;
  endfunction

  function automatic lane_t cell_lane(int replicas);
    return lane_t'(replicas + 1);
  endfunction

  function automatic replica_t source_of(int replicas, lane_t lane, replica_t leader);
    return lane == ctb_lane(replicas) ? leader : replica_t'(lane);
  endfunction

  function automatic kind_e kind_of(int replicas, lane_t lane, replica_t leader, replica_t sender);
    logic original = sender == source_of(replicas, lane, leader);
    if (lane == cell_lane(replicas)) return KindPromises;
    if (lane == ctb_lane(replicas)) return original ? KindLock : KindLocked;
    return original ? KindRequest : KindRequestEcho;
  endfunction

  function automatic logic [47:0] address_of(int replicas, lane_t lane, replica_t leader,
                                             replica_t sender, count_t number);
    logic [4:0] block = {2'd2, replica_t'(lane)};
    logic [9:0] line = 10'(number % BatchWindow);
    if (lane == cell_lane(replicas)) begin
      block = '0;
      line  = '0;
    end else if (lane == ctb_lane(replicas)) begin
      block = {2'd1, leader};
      line  = 10'(number % SlotWindow);
    end
    return RegionsBase | 48'({sender, block, line, 6'd0});
  endfunction

  // One read in flight.
  typedef struct packed {
    kind_e    kind;
    lane_t    lane;
    replica_t sender;
    count_t   limit;   // the first line that the lane's owner could not take
  } poll_t;

endpackage
