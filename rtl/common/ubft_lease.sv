// Says which client owns a shared port. The owner keeps it for as long as it is busy, and then the
// next busy client gets it.
//
// With nobody busy it goes to client 0, which therefore seldom waits. A client must pause between
// transactions, or it would starve the others.
module ubft_lease #(
    parameter  int Clients   = 2,
    localparam int IndexBits = $clog2(Clients)
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic [  Clients-1:0] busy_i,
    output logic [IndexBits-1:0] owner_o
);
  function automatic logic [IndexBits-1:0] next_owner();
    logic [IndexBits-1:0] next = '0;
    for (int client = Clients - 1; client > 0; client--) begin
      if (busy_i[client] && IndexBits'(client) > owner_o) next = IndexBits'(client);
    end
    return next;
  endfunction

  always_ff @(posedge clk_i) begin
    if (busy_i[Clients-1:1] == '0) owner_o <= '0;
    else if (!busy_i[owner_o]) owner_o <= next_owner();
    if (!rst_ni) owner_o <= '0;
  end

`ifndef SYNTHESIS
  is_contended : cover property (@(posedge clk_i) rst_ni && !$onehot0(busy_i));
`endif
endmodule
