module scale_control_s_axi (input ACLK);
//------------------------Address Info-------------------
// 0x00 : Control signals
//        bit 0  - ap_start (Read/Write/COH)
//        bit 1  - ap_done (Read/COR)
// 0x10 : Data signal of from
//        bit 31~0 - from[31:0] (Read/Write)
// 0x14 : Data signal of from
//        bit 31~0 - from[63:32] (Read/Write)
// 0x18 : reserved
// 0x1c : Data signal of window
//        bit 31~0 - window[31:0] (Read/Write)
// 0x20 : reserved
// 0x40 : Data signal of ap_return
//        bit 31~0 - ap_return[31:0] (Read)
endmodule
