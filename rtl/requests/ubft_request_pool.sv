// Every origin's batches, from their arrival until they are executed.
//
// A follower sends its own batches to all and echoes the others' to the leader. The leader counts
// a batch as `echoed` once every other follower holds the same one. An origin that sends a
// malformed batch is not heard again. Batches that came under their origin's signature are kept
// beside the others, since a faulty origin may have made the two differ.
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

    output logic   own_room_o,
    input  logic   own_valid_i,
    output logic   own_ready_o,
    input  batch_t own_batch_i,

    input  logic   signed_valid_i,
    output logic   signed_ready_o,
    input  batch_t signed_batch_i,

    input logic     received_i,
    input replica_t received_origin_i,
    input replica_t received_sender_i,
    input message_t received_message_i,

    // Each of these is indexed by origin.
    input  count_t [Replicas-1:0] executed_i,
    output count_t [Replicas-1:0] room_o,
    output count_t [Replicas-1:0] stored_o,
    output count_t [Replicas-1:0] echoed_o,
    output replica_set_t          witnesses_o[Replicas],
    output replica_set_t          receivers_o[Replicas],
    output replica_set_t          silenced_o,

    // Three read ports, each answering in the next cycle.
    input  logic     send_i,
    input  replica_t send_origin_i,
    input  count_t   send_serial_i,
    output batch_t   send_batch_o,

    input  logic     propose_i,
    input  replica_t propose_origin_i,
    input  count_t   propose_serial_i,
    input  logic     propose_signed_i,
    output batch_t   propose_batch_o,

    input  logic     validate_i,
    input  replica_t validate_origin_i,
    input  count_t   validate_serial_i,
    input  logic     validate_signed_i,
    output batch_t   validate_batch_o
);
  replica_set_t voters_q[Replicas];

  // Roles are registered because they change only with the view.
  for (genvar origin = 0; origin < Replicas; origin++) begin : gen_origin
    assign room_o[origin] = executed_i[origin] + BatchWindow;
    // In any role, or a new leader would take as echoed all that it held as a follower.
    always_ff @(posedge clk_i) begin
      if (!rst_ni) voters_q[origin] <= origin == self_i ? '0 : all_but(Replicas, self_i, origin);
    end

    always_ff @(posedge clk_i) begin
      witnesses_o[origin] <= '0;
      receivers_o[origin] <= '0;
      if (origin != leader_i) begin
        if (self_i == leader_i) witnesses_o[origin] <= voters_q[origin];
        else if (self_i == origin) receivers_o[origin] <= all_but(Replicas, self_i, self_i);
        else receivers_o[origin] <= only(leader_i);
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
  always_ff @(posedge clk_i) own_limit_q <= room_o[int'(self_i)];

  assign own_room_o = ahead(own_limit_q, own_batch_i.serial);
  assign own_ready_o = own_room_o && !request;

  assign signed_ready_o = !request && !(own_valid_i && own_room_o);

  function automatic shelf_t shelf_of(replica_t origin, logic is_signed);
    return shelf_t'(origin) + (is_signed ? shelf_t'(Replicas) : '0);
  endfunction

  function automatic logic well_formed();
    return received_batch.origin == 4'(received_origin_i) && size_is_legal(received_batch.size) &&
        received_batch.serial == received_message_i.number;
  endfunction

  always_ff @(posedge clk_i) begin
    store_q <= 1'b0;
    if (!rst_ni) silenced_o <= '0;
    else if (request) begin
      store_q        <= well_formed() && !silenced_o[received_origin_i];
      store_shelf_q  <= shelf_of(received_origin_i, 1'b0);
      store_batch_q  <= received_batch;
      if (!well_formed()) silenced_o[received_origin_i] <= 1'b1;
    end else if (own_valid_i && own_ready_o) begin
      store_q        <= 1'b1;
      store_shelf_q  <= shelf_of(self_i, 1'b0);
      store_batch_q  <= own_batch_i;
    end else if (signed_valid_i) begin
      store_q       <= 1'b1;
      store_shelf_q <= shelf_of(replica_t'(signed_batch_i.origin), 1'b1);
      store_batch_q <= signed_batch_i;
    end
  end

  batch_t unused;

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
      .floor_i        (executed_i),
      .restart_i      (1'b0),
      .store_i        (store_q),
      .store_shelf_i  (store_shelf_q),
      .store_number_i (store_batch_q.serial),
      .store_entry_i  (store_batch_q),
      .stored_o,
      .echo_i         (echo),
      .echo_series_i  (received_origin_i),
      .echo_witness_i (received_sender_i),
      .echo_number_i  (received_message_i.number),
      .echo_entry_i   (received_batch),
      .witnesses_i    (voters_q),
      .agreed_o       (echoed_o),
      .read_a_i       (send_i),
      .read_a_shelf_i (shelf_t'(send_origin_i)),
      .read_a_number_i(send_serial_i),
      .read_a_entry_o (send_batch_o),
      .read_b_i       (propose_i),
      .read_b_shelf_i (shelf_of(propose_origin_i, propose_signed_i)),
      .read_b_number_i(propose_serial_i),
      .read_b_entry_o (propose_batch_o),
      .read_c_i       (validate_i),
      .read_c_shelf_i (shelf_of(validate_origin_i, validate_signed_i)),
      .read_c_number_i(validate_serial_i),
      .read_c_entry_o (validate_batch_o),
      .read_d_i       (1'b0),
      .read_d_shelf_i ('0),
      .read_d_number_i('0),
      .read_d_entry_o (unused)
  );

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (rst_ni && store_q) begin
      keeps_unexecuted_batches :
      assert (ahead(room_o[int'(store_batch_q.origin)], store_batch_q.serial));
    end

  own_batch_yields :
  cover property (@(posedge clk_i) rst_ni && request && own_valid_i && own_room_o);
`endif
endmodule
