// What the slow path signs, and where it keeps it. docs/rtl.md describes each record.
//
// A record is eight lines: a claim, and then a place for each replica's signature on it. A record
// has the same place in its sender's scratchpad and in its receiver's mailbox.
package ubft_record_pkg;
  import ubft_pkg::*;
  import ubft_map_pkg::*;

  localparam int RecordLines = 8;

  // Unlike a count it never wraps, so that no old signature can pass for a new one.
  typedef logic [47:0] length_t;

  typedef struct packed {
    view_t   view;
    length_t length;
  } rank_t;

  typedef enum logic [3:0] {
    PurposeNone    = 4'd0,
    PurposeCertify = 4'd1,  // a prefix: `rank` and the hash
    PurposeModel   = 4'd2,  // `subject` at its message `id`, with its last COMMIT's rank and hash
    PurposeRequest = 4'd3,  // the hash of `id` batches of `subject`, from serial `rank.length`
    PurposeSuspect = 4'd4   // `rank.view`
  } purpose_e;

  typedef struct packed {
    purpose_e   purpose;
    logic [3:0] subject;
    view_t      model_view;
    length_t    id;
    rank_t      rank;
  } claim_t;

  // A signature covers the claim and the hash.
  typedef struct packed {
    kind_e        kind;
    logic [51:0]  spare;
    replica_set_t signers;
    logic [55:0]  padding;
    claim_t       claim;
    logic [255:0] hash;
  } header_t;

  // A line of the scratchpad.
  typedef logic [9:0] place_t;

  localparam place_t Work = 10'o0000;  // a private copy of what is being judged
  localparam place_t Other = 10'o0010;
  localparam place_t Digest = 10'o0020;
  localparam place_t Blank = 10'o0030;  // never written
  localparam place_t Receipt = 10'o0040;
  localparam place_t Ask = 10'o0100;
  localparam place_t Answers = 10'o0200;
  localparam place_t Certificate = 10'o0300;
  localparam place_t Summary = 10'o0400;
  localparam place_t Proof = 10'o0500;
  localparam place_t Model = 10'o0600;
  localparam place_t Witnesses = 10'o0700;
  localparam place_t Batches = 10'o1000;
  localparam place_t Requests = 10'o1100;
  localparam place_t Suspicion = 10'o1200;
  localparam place_t Deposal = 10'o1300;
  localparam place_t Cited = 10'o1400;
  localparam place_t NewView = 10'o1500;
  localparam place_t Segment = 10'o1600;  // 64 lines

  // Where there is a record for each replica.
  function automatic place_t one_of(place_t records, replica_t replica);
    return records | place_t'({replica, 3'd0});
  endfunction

  function automatic address_t mail_slot(replica_t sender, place_t record);
    return RegionsBase | address_t'({sender, 5'd1, record, 6'd0});
  endfunction

  function automatic count_t segment_of(count_t slot);
    return slot & ~count_t'(SegmentSlots - 1);
  endfunction

  // How many of the slots from `slot`, which starts a segment, up to `length` are in that segment.
  function automatic logic [6:0] in_segment(count_t slot, count_t length);
    return slot == segment_of(length) ? 7'(length % SegmentSlots) : 7'(SegmentSlots);
  endfunction

  // Whether their low 32 bits may be compared as counts.
  function automatic logic are_near(length_t a, length_t b);
    logic [23:0] distance = a[47:24] - b[47:24];
    return distance == '0 || distance == 24'd1 || distance == '1;
  endfunction

  function automatic rank_t genesis(count_t first);
    return '{view: '0, length: length_t'(first)};
  endfunction

  function automatic logic is_model_of(claim_t claim, replica_t replica);
    return claim.purpose == PurposeModel && claim.subject == 4'(replica);
  endfunction

endpackage
