// The CRC-32 of a message, as zlib computes it over the message's bytes.
//
// `checksum_o` follows `valid_i` by one cycle and then holds.
module ubft_checksum
  import ubft_pkg::*;
(
    input  logic        clk_i,
    input  logic        valid_i,
    input  message_t    message_i,
    output logic [31:0] checksum_o
);
  localparam int Bits = $bits(message_t);
  localparam int Rest = Bits % 64;
  localparam logic [31:0] Polynomial = 32'hEDB8_8320;

  // Waived: these run during elaboration, where no counter sees them.
  /* verilator coverage_off */
  function automatic logic [31:0] shifted(logic [31:0] state);
    return (state >> 1) ^ (state[0] ? Polynomial : '0);
  endfunction

  // A CRC is affine, so each of its bits is the parity of fixed message bits: one shallow tree.
  function automatic logic [Bits-1:0] taps(logic [4:0] crc_bit);
    logic [Bits-1:0] mask = '0;
    logic [31:0] effect = 32'd1;
    for (int position = Bits - 1; position >= 0; position--) begin
      effect = shifted(effect);
      mask[position] = effect[crc_bit];
    end
    return mask;
  endfunction

  function automatic logic [31:0] crc_of_zeros();
    logic [31:0] state = '1;
    for (int position = 0; position < Bits; position++) state = shifted(state);
    return ~state;
  endfunction
  /* verilator coverage_on */

  localparam logic [31:0] Offset = crc_of_zeros();

  for (genvar i = 0; i < 32; i++) begin : gen_bit
    localparam logic [Bits-1:0] Taps = taps(i);

    // In pieces of 64 bits, since Verilator would take the whole in pieces of only 32.
    function automatic logic parity();
      logic [63:0] sum = 64'(message_i[Bits-1-:Rest]) & 64'(Taps[Bits-1-:Rest]);
      for (int at = 0; at + 64 <= Bits; at += 64) sum ^= message_i[at+:64] & Taps[at+:64];
      return ^sum;
    endfunction

    always_ff @(posedge clk_i) if (valid_i) checksum_o[i] <= parity() ^ Offset[i];
  end
endmodule
