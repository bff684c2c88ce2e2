// Where everything lives in memory.
//
// A lane is one numbered series of messages. Lane o carries origin o's batches, the next lane the
// leader's broadcasts, and the last one promises. Each sender has a ring per lane at each
// receiver: the lane's source fills it with originals, any other sender with echoes.
package ubft_map_pkg;
  import ubft_pkg::*;

  typedef logic [31:0] address_t;
  typedef logic [3:0] node_t;  // the replicas, and then the memory nodes

  // Peers may read the first two. The rest is written only by this core and by its own reads.
  localparam address_t LogBase = 32'h20_0000;
  localparam address_t ZeroLine = 32'h40_0000;  // on the memory nodes too
  localparam address_t AnchorsBase = 32'h100_0000;
  localparam address_t RegisterCopiesBase = 32'h102_0000;
  localparam address_t MarkersBase = 32'h110_0000;
  localparam address_t StagesBase = 32'h200_0000;

  localparam address_t RegionsBase = 32'h1000_0000;  // one for each peer to write
  localparam address_t RegistersBase = 32'h80_0000;  // on the memory nodes

  function automatic logic [23:0] queue_pair(int replicas, replica_t self, node_t node);
    logic [6:0] first = '0;
    for (int replica = 1; replica < replicas; replica++) begin
      if (self == replica_t'(replica)) first = 7'(replica * (replicas + MemoryNodes - 1));
    end
    return 24'(7'(first + 7'(node) - 7'(node > node_t'(self))));
  endfunction

  function automatic count_t retained(window_t window);
    return count_t'(window) << 2;
  endfunction

  function automatic address_t log_line(window_t window, count_t slot);
    return LogBase | address_t'({15'(slot & (retained(window) - 1)), 6'd0});
  endfunction

  // Each peer has its own, so that a late answer cannot spoil what another gave.
  function automatic address_t staged_line(window_t window, replica_t peer, count_t slot);
    return StagesBase | address_t'({peer, 21'(log_line(window, slot))});
  endfunction

  function automatic address_t register_copy(node_t node);
    return RegisterCopiesBase | address_t'({node, 13'd0});
  endfunction

  // A marker may land long after it was given up, so the next thousand turns use others.
  function automatic address_t marker_line(node_t node, logic [9:0] turn);
    return MarkersBase | address_t'({node, turn, 6'd0});
  endfunction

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

  // The broadcasts' ring is eight tails long, so that a replica that lags a little can still lock.
  function automatic address_t address_of(int replicas, tail_t tail, lane_t lane, replica_t leader,
                                          replica_t sender, count_t number);
    logic [4:0] block = {2'd2, replica_t'(lane)};
    logic [9:0] line = 10'(number % BatchWindow);
    if (lane == cell_lane(replicas)) begin
      block = '0;
      line  = '0;
    end else if (lane == ctb_lane(replicas)) begin
      block = {2'd1, leader};
      line  = 10'(number) & 10'({tail, 3'd0} - 1'b1);
    end
    return RegionsBase | address_t'({sender, block, line, 6'd0});
  endfunction

  // One read in flight.
  typedef struct packed {
    logic     epoch;   // changes when the locks start again
    kind_e    kind;
    lane_t    lane;
    replica_t sender;
    count_t   limit;   // the first line that the lane's owner could not take
  } poll_t;

  // One burst of whole lines on `m_axi`, and whether it is offered.
  typedef struct packed {
    logic       valid;
    address_t   address;
    logic [7:0] len;
  } burst_t;

  // The AXI IDs. Only the first two write.
  localparam int FastPathId = 0;
  localparam int EngineId = 1;
  localparam int ExecutorId = 2;

endpackage
