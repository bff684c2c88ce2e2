// Holds every origin's batches, from their arrival until they are executed.
//
// A follower sends its own batches to all (R1), and echoes the others' to the leader (R2). The
// leader counts a batch as echoed once every other follower holds the same one (R3). Signed batches
// are kept beside those that came directly, since a faulty origin may have made the two differ.
module ubft_request_pool
  import ubft_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic     clk_i,
    input logic     rst_ni,
    input count_t   first_i,
    input replica_t self_i,
    input replica_t leader_i,

    // From ubft_batcher.
    output logic   own_room_o,  // for the batch that it is filling
    input  logic   own_valid_i,
    output logic   own_ready_o,
    input  batch_t own_batch_i,

    // R16: a batch that came under its origin's signature.
    input  logic   signed_valid_i,
    output logic   signed_ready_o,
    input  batch_t signed_batch_i,

    // From ubft_line_reader. Only REQUEST and REQUEST_ECHO matter here.
    input logic     received_i,
    input replica_t received_origin_i,
    input replica_t received_sender_i,
    input message_t received_message_i,

    // By origin. Each count is the first serial that has not got so far.
    input  count_t [Replicas-1:0] executed_i,
    output count_t [Replicas-1:0] room_o,      // could be held
    output count_t [Replicas-1:0] stored_o,    // came directly
    output count_t [Replicas-1:0] echoed_o,    // may be proposed

    output replica_set_t [Replicas-1:0] witnesses_o,  // by origin, whose echoes we read
    output replica_set_t [Replicas-1:0] receivers_o,  // by origin, who gets our lines
    output replica_set_t                silenced_o,   // has sent a malformed batch

    // Three read ports, each answering in the next cycle.
    input  batch_read_t send_i,
    output batch_t      send_batch_o,
    input  batch_read_t propose_i,
    output batch_t      propose_batch_o,
    input  batch_read_t validate_i,
    output batch_t      validate_batch_o
);
  // By origin, who must echo a batch before we propose it. A follower needs the same voters, though
  // it reads no echoes. With none, all that it held would count as echoed once it led.
  replica_set_t [Replicas-1:0] voters_q;
  replica_t leader_q;  // for whom the roles were worked out

  for (genvar origin = 0; origin < Replicas; origin++) begin : gen_origin
    assign room_o[origin] = executed_i[origin] + BatchWindow;
  end

  // R1, R2: the leader sends neither requests nor echoes, and its own batches get no echo.
  function automatic replica_set_t receivers_of(replica_t origin);
    if (self_i == leader_i || origin == leader_i) return '0;
    return origin == self_i ? peers_of(Replicas, self_i) : only(leader_i);
  endfunction

  always_ff @(posedge clk_i) begin
    if (leader_i != leader_q) begin
      leader_q <= leader_i;
      witnesses_o <= self_i == leader_i ? voters_q : '0;  // R3: only the leader reads echoes
      for (int origin = 0; origin < Replicas; origin++) begin
        receivers_o[origin] <= receivers_of(replica_t'(origin));
      end
    end

    if (!rst_ni) begin
      leader_q <= Nobody;
      {witnesses_o, receivers_o} <= '0;
      for (int i = 0; i < Replicas; i++) begin
        voters_q[i] <= self_i == replica_t'(i) ? '0 : all_but(Replicas, self_i, replica_t'(i));
      end
    end
  end

  logic request, echo, store_q;
  shelf_t store_shelf_q;
  batch_t received_batch, store_batch_q;

  assign request = received_i && received_message_i.kind == KindRequest;
  assign echo = received_i && received_message_i.kind == KindRequestEcho;
  assign received_batch = batch_t'(received_message_i.body);

  // Room only grows, so it is safe to learn of it a cycle late.
  count_t own_limit_q;
  always_ff @(posedge clk_i) own_limit_q <= executed_i[int'(self_i)] + BatchWindow;

  assign own_room_o = ahead(own_limit_q, own_batch_i.serial);

  // One store a cycle. A peer's REQUEST cannot wait, so it goes first.
  assign own_ready_o = own_room_o && !request;
  assign signed_ready_o = !request && !(own_valid_i && own_room_o);

  // An origin's direct batches are on the shelf of its number. Its signed ones are this far on.
  localparam shelf_t SignedShelves = shelf_t'(Replicas);

  // R2
  function automatic logic well_formed();
    return received_batch.origin == 4'(received_origin_i) && size_is_legal(received_batch.size) &&
        received_batch.serial == received_message_i.number;
  endfunction

  always_ff @(posedge clk_i) begin
    store_q <= 1'b0;
    if (request) begin
      store_q       <= well_formed() && !silenced_o[received_origin_i];
      store_shelf_q <= shelf_t'(received_origin_i);
      store_batch_q <= received_batch;
      if (!well_formed()) silenced_o[received_origin_i] <= 1'b1;
    end else if (own_valid_i && own_ready_o) begin
      store_q       <= 1'b1;
      store_shelf_q <= shelf_t'(self_i);
      store_batch_q <= own_batch_i;
    end else if (signed_valid_i) begin
      store_q       <= 1'b1;
      store_shelf_q <= shelf_t'(signed_batch_i.origin[2:0]) + SignedShelves;
      store_batch_q <= signed_batch_i;
    end

    if (!rst_ni) {store_q, silenced_o} <= '0;
  end

  table_read_t send, propose, validate;
  batch_t unused;

  assign send = '{
          valid: send_i.valid,
          shelf: shelf_t'(send_i.origin) + (send_i.is_signed ? SignedShelves : '0),
          number: send_i.serial
      };
  assign propose = '{
          valid: propose_i.valid,
          shelf: shelf_t'(propose_i.origin) + (propose_i.is_signed ? SignedShelves : '0),
          number: propose_i.serial
      };
  assign validate = '{
          valid: validate_i.valid,
          shelf: shelf_t'(validate_i.origin) + (validate_i.is_signed ? SignedShelves : '0),
          number: validate_i.serial
      };

  ubft_echo_table #(
      .Replicas(Replicas),
      .Series  (Replicas),
      .Shelves (2 * Replicas),
      .Depth   (BatchWindow),
      .Width   ($bits(batch_t))
  ) u_table (
      .clk_i,
      .rst_ni,
      .first_i,
      .floor_i       (executed_i),
      .restart_i     (1'b0),
      .store_i       (store_q),
      .store_shelf_i (store_shelf_q),
      .store_number_i(store_batch_q.serial),
      .store_entry_i (store_batch_q),
      .stored_o,
      .echo_i        (echo),
      .echo_series_i (received_origin_i),
      .echo_witness_i(received_sender_i),
      .echo_number_i (received_message_i.number),
      .echo_entry_i  (received_batch),
      .witnesses_i   (voters_q),
      .agreed_o      (echoed_o),
      .read_a_i      (send),
      .entry_a_o     (send_batch_o),
      .read_b_i      (propose),
      .entry_b_o     (propose_batch_o),
      .read_c_i      (validate),
      .entry_c_o     (validate_batch_o),
      .read_d_i      ('0),
      .entry_d_o     (unused)
  );

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (rst_ni && store_q) begin
      // R2
      keeps_unexecuted_batches :
      assert (ahead(executed_i[int'(store_batch_q.origin)] + BatchWindow, store_batch_q.serial));
    end

  own_batch_yields :
  cover property (@(posedge clk_i) rst_ni && request && own_valid_i && own_room_o);
`endif
endmodule
