// The operations that the slow path's units ask of the engine, one at a time.
//
// A unit is a state machine. In each cycle in which `step_i` is high it sets its next operation,
// and is stepped again when that is done. It then sees the outcome in `result_i`.
package ubft_op_pkg;
  import ubft_pkg::*;
  import ubft_map_pkg::*;
  import ubft_record_pkg::*;

  // They take turns in this order, which is that of a round. The last four are only called.
  typedef enum logic [3:0] {
    UnitCourier,
    UnitAsker,
    UnitVoter,
    UnitInstaller,
    UnitAnnouncer,
    UnitListener,
    UnitSuspicion,
    UnitOpener,
    UnitResender,
    UnitHasher,
    UnitTally,
    UnitRegisters,
    UnitFetcher,
    UnitViewChecker
  } unit_e;

  localparam int Units = int'(UnitViewChecker) + 1;
  localparam int Tasks = int'(UnitHasher) + 1;

  typedef enum logic [4:0] {
    OpNext,
    OpCall,
    OpFinish,
    OpPeek,
    OpCompare,
    OpStamp,
    OpCopy,
    OpTakeBatch,
    OpGiveBatch,
    OpLoad,
    OpStore,
    OpSend,
    OpWrite,
    OpReadReceipts,
    OpReadRegisters,
    OpMark,
    OpSign,
    OpVerify,
    OpHash
  } opcode_e;

  // Within 64 bits, which a simulator keeps in one word.
  typedef struct packed {
    opcode_e     code;
    logic        flag;
    node_t       node;
    logic [7:0]  some;   // a number of lines, a set of replicas or a unit
    place_t      place;
    logic [31:0] word;   // an address, a count or a second place
  } op_t;

  // `claim` and `signers` are of the line that was read last.
  typedef struct packed {
    logic         ok;
    logic         same_hash;
    replica_set_t signers;
    claim_t       claim;
  } result_t;

  // One client's use of the scratchpad in one cycle.
  typedef struct packed {
    logic   read;
    place_t from;
    logic   write;
    place_t to;
  } access_t;

  // Control

  localparam op_t Next = '{code: OpNext, default: '0};

  // Each ends the unit's turn, or tells its caller whether it is `ok`.
  localparam op_t Stop = '{code: OpFinish, default: '0};
  localparam op_t Succeed = '{code: OpFinish, flag: 1'b1, default: '0};

  // The scratchpad

  function automatic op_t peek(place_t line);
    return '{code: OpPeek, word: 32'(line), default: '0};
  endfunction

  // `ok` if both the claims and the hashes are equal. It reads `b` last.
  function automatic op_t compare(place_t a, place_t b);
    return '{code: OpCompare, place: a, word: 32'(b), default: '0};
  endfunction

  // Writes a record's first line: the unit's `claim_o`, and the hash of another.
  function automatic op_t stamp(place_t record, place_t hash, replica_set_t signers);
    return '{code: OpStamp, place: record, word: 32'(hash), some: signers, default: '0};
  endfunction

  function automatic op_t copy(place_t to, place_t from, logic [6:0] lines = 7'(RecordLines));
    return '{code: OpCopy, place: to, word: 32'(from), some: 8'(lines), default: '0};
  endfunction

  // One of our own batches, from the request pool.
  function automatic op_t take_batch(place_t line, count_t serial);
    return '{code: OpTakeBatch, place: line, word: serial, default: '0};
  endfunction

  // To the pool, as signed. `ok` if it is well formed, and has that origin and serial.
  function automatic op_t give_batch(place_t line, replica_t origin, count_t serial);
    return '{code: OpGiveBatch, place: line, word: serial, node: node_t'(origin), default: '0};
  endfunction

  // Local memory. A load ends by reading its first line.

  function automatic op_t load(place_t to, address_t from, logic [6:0] lines = 7'(RecordLines));
    return '{code: OpLoad, place: to, word: from, some: 8'(lines), default: '0};
  endfunction

  function automatic op_t store(address_t to, place_t from, logic [6:0] lines = 7'd1);
    return '{code: OpStore, place: from, word: to, some: 8'(lines), default: '0};
  endfunction

  // RDMA. Each ends when the stack has taken the request, which may yet be lost.

  // To the mailboxes of those of `peers` that are open.
  function automatic op_t send(place_t record, replica_set_t peers = '1);
    return '{code: OpSend, place: record, some: peers, default: '0};
  endfunction

  function automatic op_t write_to(node_t node, address_t to, place_t record);
    return '{code: OpWrite, place: record, word: to, node: node, default: '0};
  endfunction

  function automatic op_t write_line(node_t node, address_t to, place_t line);
    return '{code: OpWrite, place: line, word: to, node: node, flag: 1'b1, default: '0};
  endfunction

  // Reads keep their order, but nothing orders a read and a write.

  // Two lines, to `receipts_copy(node)`.
  function automatic op_t read_receipts(node_t node, address_t from);
    return '{code: OpReadReceipts, word: from, node: node, default: '0};
  endfunction

  // Every replica's register for one broadcast, to `register_copy(node)`.
  function automatic op_t read_registers(node_t node, address_t from);
    return '{code: OpReadRegisters, word: from, node: node, default: '0};
  endfunction

  // A read of zeros. Once the marker is zero, every earlier read of that node has ended.
  function automatic op_t mark(node_t node, address_t marker);
    return '{code: OpMark, word: marker, node: node, default: '0};
  endfunction

  // The signer

  function automatic op_t sign(place_t record);
    return '{code: OpSign, place: record, default: '0};
  endfunction

  // `ok` if that replica has signed the record.
  function automatic op_t verify(place_t record, replica_t signer);
    return '{code: OpVerify, place: record, node: node_t'(signer), default: '0};
  endfunction

  // `ok` if a quorum of the signers that the record names have.
  function automatic op_t verify_quorum(place_t record);
    return '{code: OpVerify, place: record, flag: 1'b1, default: '0};
  endfunction

  // Into `Digest`: the hash of the hash in `seed`, followed by the first lines of `Segment`.
  function automatic op_t hash(place_t seed, logic [6:0] lines);
    return '{code: OpHash, place: seed, some: 8'(lines), default: '0};
  endfunction

  // Units that are called. Each says in its header what it does.

  function automatic op_t call(unit_e unit, replica_t peer, count_t word = '0);
    return '{code: OpCall, some: 8'(unit), node: node_t'(peer), word: word, default: '0};
  endfunction

  function automatic op_t hash_log(count_t length);
    return '{code: OpCall, some: 8'(UnitHasher), word: length, default: '0};
  endfunction

  function automatic op_t hash_stage(count_t length);
    return '{code: OpCall, some: 8'(UnitHasher), word: length, flag: 1'b1, default: '0};
  endfunction

  function automatic op_t tally(place_t record, replica_t peer, place_t share);
    return '{
        code: OpCall,
        some: 8'(UnitTally),
        place: record,
        word: mail_slot(peer, share),
        node: node_t'(peer),
        default: '0
    };
  endfunction

endpackage
