// Ibex in its default configuration, "small", with its register file. Each bus answers in the next cycle.
module ibex_bench (
    input  logic        clk,
    input  logic        rst_n,
    input  logic        irq,
    output logic        fetch_request,
    output logic [31:0] fetch_address,
    input  logic        fetch_valid,
    input  logic [31:0] fetch_data,
    output logic        data_request,
    output logic        data_is_write,
    output logic [ 3:0] data_lanes,
    output logic [31:0] data_address,
    output logic [31:0] data_written,
    input  logic        data_valid,
    input  logic [31:0] data_read
);
  logic [4:0] read_a, read_b, written;
  logic [31:0] value_a, value_b, value;
  logic is_writing;

  ibex_register_file_ff registers (
      .clk_i(clk), .rst_ni(rst_n),
      .raddr_a_i(read_a), .rdata_a_o(value_a), .raddr_b_i(read_b), .rdata_b_o(value_b),
      .waddr_a_i(written), .wdata_a_i(value), .we_a_i(is_writing));

  ibex_core u_ibex_core (
      .clk_i(clk), .rst_ni(rst_n), .boot_addr_i(32'h80000000), .fetch_enable_i(ibex_pkg::IbexMuBiOn),
      .irq_external_i(irq),
      .instr_req_o(fetch_request), .instr_gnt_i(fetch_request), .instr_addr_o(fetch_address),
      .instr_rvalid_i(fetch_valid), .instr_rdata_i(fetch_data),
      .data_req_o(data_request), .data_gnt_i(data_request), .data_we_o(data_is_write), .data_be_o(data_lanes),
      .data_addr_o(data_address), .data_wdata_o(data_written), .data_rvalid_i(data_valid),
      .data_rdata_i(data_read),
      .rf_raddr_a_o(read_a), .rf_rdata_a_ecc_i(value_a), .rf_raddr_b_o(read_b), .rf_rdata_b_ecc_i(value_b),
      .rf_waddr_wb_o(written), .rf_wdata_wb_ecc_o(value), .rf_we_wb_o(is_writing));
endmodule
