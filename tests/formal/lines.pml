// No torn line passes for a message that was not sent, whatever the batches hold.
//
// A correct sender keeps overwriting one line of a ring. Each write lands in two parts, cut
// anywhere and in either order. The receiver reads the line at any moment.

#define NUMBERS 3
#define VIEWS 3

// The fields of a line, in the order of its bytes.
#define STAMP 0
#define FIRST_VALUE 1
#define LAST_VALUE 2
#define VIEW 3
#define NUMBER 4
#define KIND 5
#define FIELDS 6

#if defined(BUG_CHECKSUM_FOR_A_STAMP)
#define stamp_of(line) (8 | line[FIRST_VALUE] ^ line[LAST_VALUE] ^ line[VIEW] ^ line[NUMBER])
#elif defined(BUG_STAMP_LACKS_THE_VIEW)
#define stamp_of(line) (8 | line[NUMBER])
#elif defined(BUG_STAMP_MAY_BE_ZERO)
#define stamp_of(line) (line[NUMBER] + line[VIEW])
#else
#define stamp_of(line) (8 | line[NUMBER] + line[VIEW])
#endif

#define message_in(line) (line[NUMBER] * VIEWS + line[VIEW])
#define batch_in(line) (4 | line[FIRST_VALUE] << 1 | line[LAST_VALUE])

byte memory[FIELDS];
byte written[FIELDS];
byte sent[NUMBERS * VIEWS];  // the batch of each message, or 0 for none

inline land(from, to) {
  for (field : from .. to) { memory[field] = written[field] }
}

inline read() {
  assert(!memory[KIND] || memory[STAMP] != stamp_of(memory) ||
         batch_in(memory) == sent[message_in(memory)])
}

active proctype sender() {
  byte field, cut;
  written[KIND] = 1;
  do
  :: written[NUMBER] < NUMBERS - 1 -> written[NUMBER]++
  :: written[VIEW] < VIEWS - 1 -> written[VIEW]++
  :: atomic {
       // R22, R36: a message that is sent again has the same batch.
       if
       :: !sent[message_in(written)] ->
          if :: written[FIRST_VALUE] = 0 :: written[FIRST_VALUE] = 1 fi;
          if :: written[LAST_VALUE] = 0 :: written[LAST_VALUE] = 1 fi;
          sent[message_in(written)] = batch_in(written)
       :: else
       fi;
       written[STAMP] = stamp_of(written);
       select (cut : 1 .. 5);
       if
       :: land(0, cut - 1)
       :: land(cut, FIELDS - 1)
       fi;
       read();
       if
       :: land(0, FIELDS - 1); read()
#ifdef BUG_HALF_A_WRITE_IS_ABANDONED
       :: skip
#endif
       fi;
       cut = 0
     }
  od
}
