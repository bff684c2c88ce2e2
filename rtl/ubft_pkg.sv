// What replicas tell each other. docs/protocol.md describes each message.
package ubft_pkg;
  import ubft_words_pkg::proposal_t;

  localparam int MaxReplicas = 7;
  localparam int BatchSize = 6;
  localparam int SlotWindow = 128;  // slots that a replica holds
  localparam int BatchWindow = 64;  // batches that it holds per origin

  // Every counter wraps, so only `==` and `ahead` may compare two.
  typedef logic [31:0] count_t;
  typedef logic [15:0] view_t;
  typedef logic [2:0] replica_t;
  typedef logic [MaxReplicas:0] replica_set_t;

  // Only the sign of a difference is needed, which a carry chain gives with no LUTs behind it.
  // Two counts that are 2^31 apart are each ahead of the other.
  function automatic logic ahead(count_t a, count_t b);
    return $signed(b - a) < 0;
  endfunction

  function automatic replica_set_t only(replica_t replica);
    return replica_set_t'(1) << replica;
  endfunction

  function automatic replica_set_t all_but(int replicas, replica_t a, replica_t b);
    return replica_set_t'((1 << replicas) - 1) & ~only(a) & ~only(b);
  endfunction

  typedef struct packed {
    logic [3:0]                size;
    logic [3:0]                origin;
    proposal_t [BatchSize-1:0] proposals;
    count_t                    serial;     // the origin numbers its batches
  } batch_t;

  function automatic logic size_is_legal(logic [3:0] size);
    return size != '0 && size <= 4'(BatchSize);
  endfunction

  // What a CTB broadcast is about. The fast path needs only one of these.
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

  typedef enum logic [3:0] {
    KindNone        = 4'd0,
    KindRequest     = 4'd1,
    KindRequestEcho = 4'd2,
    KindLock        = 4'd3,
    KindLocked      = 4'd4,
    KindPromises    = 4'd5
  } kind_e;

  // A batch, a broadcast or promises, from bit 0.
  typedef logic [$bits(broadcast_t)-1:0] body_t;

  typedef struct packed {
    kind_e  kind;
    body_t  body;
    count_t number;
  } message_t;

  // The checksum goes first on the wire, where Wireshark would take a small number for an EtherType.
  typedef struct packed {
    message_t    message;
    logic [31:0] checksum;
  } line_t;

endpackage
