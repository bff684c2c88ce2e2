// What replicas tell each other. docs/rtl.md describes each message.
package ubft_pkg;
  import ubft_words_pkg::proposal_t;

  localparam int MaxReplicas = 7;
  localparam int BatchSize = 6;
  localparam int MemoryNodes = 3;
  localparam int SlotWindow = 128;  // slots that a replica holds on chip
  localparam int BatchWindow = 64;  // batches that it holds per origin
  localparam int SegmentSlots = 64;  // that are hashed, or shipped, at a time

  // Every counter wraps, so only `==` and `ahead` may compare two.
  typedef logic [31:0] count_t;
  typedef logic [15:0] view_t;
  typedef logic [2:0] replica_t;
  typedef logic [MaxReplicas:0] replica_set_t;
  typedef logic [3:0] shelf_t;  // a part of an ubft_echo_table

  // Only the sign of a difference is needed, which a carry chain gives with no LUTs behind it.
  // Two counts that are 2^31 apart are each ahead of the other.
  function automatic logic ahead(count_t a, count_t b);
    return $signed(b - a) < 0;
  endfunction

  // For where `==` would be too deep: two carry chains take fewer levels than a tree of LUTs.
  function automatic logic is_level(count_t a, count_t b);
    return !ahead(a, b) && !ahead(b, a);
  endfunction

  // A silent peer's vote must be dragged along, or after 2^31 slots it would seem ahead. This takes
  // the top three bits of each.
  function automatic logic is_far_behind(logic [2:0] vote, logic [2:0] count);
    return 3'(count - vote) >> 1 == 3'd1;
  endfunction

  function automatic count_t lower(count_t a, count_t b);
    return ahead(a, b) ? b : a;
  endfunction

  function automatic replica_set_t only(replica_t replica);
    return replica_set_t'(1) << replica;
  endfunction

  function automatic replica_set_t all_but(int replicas, replica_t a, replica_t b);
    return replica_set_t'((1 << replicas) - 1) & ~only(a) & ~only(b);
  endfunction

  // The first of `set` after `last`, going round; `last` itself if there is no other.
  function automatic replica_t next_of(replica_set_t set, replica_t last);
    replica_t next = last;
    for (int step = MaxReplicas; step > 0; step--) begin
      if (set[last+replica_t'(step)]) next = last + replica_t'(step);
    end
    return next;
  endfunction

  function automatic logic is_quorum(int replicas, replica_set_t set);
    return $countones(set & replica_set_t'((1 << replicas) - 1)) > replicas / 2;
  endfunction

  // `view % replicas`, as tables over its hex digits: a divider would be far deeper.
  function automatic replica_t leader_of(int replicas, view_t view);
    replica_t part[4];
    for (int digit = 0; digit < 4; digit++) begin
      part[digit] = '0;
      for (int value = 1; value < 16; value++) begin
        if (view[4*digit+:4] == 4'(value)) begin
          part[digit] = replica_t'((value << 4 * digit) % replicas);
        end
      end
    end
    return sum_of(replicas, sum_of(replicas, part[0], part[1]), sum_of(replicas, part[2], part[3]));
  endfunction

  function automatic replica_t sum_of(int replicas, replica_t a, replica_t b);
    replica_t sum = '0;
    for (int i = 0; i < MaxReplicas; i++) begin
      for (int j = 0; j < MaxReplicas; j++) begin
        if (a == replica_t'(i) && b == replica_t'(j)) sum = replica_t'((i + j) % replicas);
      end
    end
    return sum;
  endfunction

  // The host's settings. Sizes are in slots, and powers of two.
  typedef logic [31:0] cycles_t;
  typedef logic [7:0] tail_t;
  typedef logic [13:0] window_t;

  typedef struct packed {
    logic [3:0]                size;
    logic [3:0]                origin;
    proposal_t [BatchSize-1:0] proposals;
    count_t                    serial;     // the origin numbers its batches
  } batch_t;

  function automatic logic size_is_legal(logic [3:0] size);
    return size != '0 && size <= 4'(BatchSize);
  endfunction

  // What a broadcast in a ring is about.
  typedef enum logic [3:0] {TopicPrepare = 4'd1} topic_e;

  typedef struct packed {
    topic_e topic;
    view_t  view;
    batch_t batch;
  } broadcast_t;

  // Each count is the first slot not yet promised.
  typedef struct packed {
    view_t  view;
    count_t will_commit;
    count_t will_certify;
  } promises_t;

  // What keeps the writes between two replicas flowing: see ubft_links.
  typedef struct packed {
    logic        probe;   // answer with a cell
    logic        slow;
    logic [15:0] heard;   // the receiver's latest `posted`
    logic [15:0] posted;  // writes to the receiver so far
    logic [15:0] mail;    // changes whenever a record has been sent
  } link_t;

  // Catch-up: see ubft_shipper.
  typedef logic [8:0] segment_t;  // its place in the log's memory

  typedef struct packed {
    logic     valid;  // for one cycle
    replica_t supplier;
    segment_t segment;
  } order_t;

  typedef struct packed {
    segment_t   segment;  // that the sender ordered last
    logic [7:0] ordered;  // the number of its last order to the receiver
    logic [7:0] shipped;  // the receiver's last order that it has answered
  } shipping_t;

  typedef struct packed {
    shipping_t shipping;
    link_t     link;
    promises_t promises;
  } cell_t;

  typedef enum logic [3:0] {
    KindNone        = 4'd0,
    KindRequest     = 4'd1,
    KindRequestEcho = 4'd2,
    KindLock        = 4'd3,
    KindLocked      = 4'd4,
    KindPromises    = 4'd5,
    KindRecord      = 4'd6
  } kind_e;

  // A batch, a broadcast or a cell, from bit 0.
  typedef logic [$bits(broadcast_t)-1:0] body_t;

  typedef struct packed {
    kind_e  kind;
    body_t  body;
    count_t number;
  } message_t;

  // The checksum goes first on the wire, where Wireshark would take a small number for an
  // EtherType.
  typedef struct packed {
    message_t    message;
    logic [31:0] checksum;
  } line_t;

endpackage
