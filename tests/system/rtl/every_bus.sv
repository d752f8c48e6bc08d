// One multiplier behind every kind of port, so that one build serves all tests. Each slave keeps its master
// waiting, gives data in one cycle only, and stops the simulation at a breach of its protocol.
//
// Words: 0 control, 1 status, 8 k, 16 x, 24 y, 32 X, 40 Y, 48 Z. Word 63 is a bus error. A rising edge of
// control[1] starts a job, and status[1] is left over from the last job for LAG cycles more.
module every_bus #(parameter LAG = 0) (
    input  logic clk, rst, high_first, jacobian,
    input  logic [1:0] fault,

    input  logic go,
    input  logic [255:0] k_in, x_in, y_in,
    output logic done,
    output logic [255:0] x_out, y_out, z_out,

    input  logic mem_cs_n, mem_we,
    input  logic [5:0] mem_addr,
    input  logic [31:0] mem_wdata,
    output logic [31:0] mem_rdata,

    input  logic avs_read, avs_write,
    input  logic [5:0] avs_address,
    input  logic [31:0] avs_writedata,
    output logic [31:0] avs_readdata,
    output logic avs_waitrequest,

    input  logic PSEL, PENABLE, PWRITE,
    input  logic [7:0] PADDR,
    input  logic [31:0] PWDATA,
    output logic [31:0] PRDATA,
    output logic PREADY, PSLVERR,

    input  logic wb_cyc_i, wb_stb_i, wb_we_i, is_pipelined,
    input  logic [7:2] wb_adr_i,
    input  logic [3:0] wb_sel_i,
    input  logic [31:0] wb_dat_i,
    output logic [31:0] wb_dat_o,
    output logic wb_ack_o, wb_err_o, wb_stall_o,

    input  logic s_axi_awvalid, s_axi_wvalid, s_axi_bready, s_axi_arvalid, s_axi_rready,
    input  logic [7:0] s_axi_awaddr, s_axi_araddr,
    input  logic [3:0] s_axi_wstrb,
    input  logic [31:0] s_axi_wdata,
    output logic s_axi_awready, s_axi_wready, s_axi_bvalid, s_axi_arready, s_axi_rvalid,
    output logic [1:0] s_axi_bresp, s_axi_rresp,
    output logic [31:0] s_axi_rdata
);
    localparam LOSES_A_BIT = 1, HANGS = 2, STOPS = 3;
    localparam [31:0] JUNK = `JUNK;

    logic [767:0] operands;
    logic control, was_started, busy;
    logic [LAG:0] starting;
    multiplier multiplier (
        .clk, .rst, .start(starting[LAG]), .jacobian, .loses_a_bit(fault == LOSES_A_BIT), .k(operands[255:0]),
        .x(operands[511:256]), .y(operands[767:512]), .busy, .x1(x_out), .y1(y_out), .z1(z_out));
    assign done = !busy && fault != HANGS;

    // The slaves take turns, so they share a count of the cycles that an access has lasted.
    logic [2:0] age;
    logic [31:0] data, first_stage;
    logic [5:0] word;
    wire apb = PSEL && PENABLE, wb = wb_cyc_i && wb_stb_i, avalon = avs_read || avs_write;
    wire axi = s_axi_awvalid || s_axi_wvalid || s_axi_arvalid;
    logic [5:0] held_word;
    logic [31:0] held_data;
    logic was_set_up;

    assign word = !mem_cs_n ? mem_addr : avalon ? avs_address : PSEL ? PADDR[7:2] : wb ? wb_adr_i
                : s_axi_awvalid ? s_axi_awaddr[7:2] : s_axi_arvalid ? s_axi_araddr[7:2] : held_word;
    wire [2:0] rank = high_first ? ~word[2:0] : word[2:0];
    wire [255:0] result = word[4] ? z_out : word[3] ? y_out : x_out;
    assign data = word[5] ? result[32 * rank +: 32] : {30'd0, done, 1'b1};

    assign avs_waitrequest = age != 1;
    assign avs_readdata = avs_waitrequest ? JUNK : data;

    assign PREADY = apb && age == 1;
    assign PRDATA = PREADY ? data : JUNK;
    assign PSLVERR = word == 63;

    wire wb_answers = wb_cyc_i && age == 2;
    assign wb_stall_o = age == 0;
    assign wb_ack_o = wb_answers && word != 63;
    assign wb_err_o = wb_answers && word == 63;
    assign wb_dat_o = wb_answers ? data : JUNK;

    assign s_axi_wready = age == 1;
    assign s_axi_awready = age == 2;
    assign s_axi_arready = age == 2;
    assign s_axi_bresp = {word == 63, 1'b0};
    assign s_axi_rresp = s_axi_bresp;
    assign s_axi_rdata = s_axi_rvalid ? data : JUNK;

    wire axi_writes = s_axi_awvalid && s_axi_awready;
    wire writes = !mem_cs_n && mem_we || avs_write && !avs_waitrequest || PREADY && PWRITE ||
                  wb_answers && wb_we_i && &wb_sel_i || axi_writes;
    wire [31:0] written = !mem_cs_n ? mem_wdata : avalon ? avs_writedata : PSEL ? PWDATA
                        : wb_cyc_i ? wb_dat_i : held_data;
    wire ends = avalon && !avs_waitrequest || PREADY || wb_answers || axi && age == 2;

    always @(posedge clk) begin
        age <= rst || ends || !(avalon || apb || wb_cyc_i || axi) ? 0 : age + 1;
        held_word <= word;
        if (s_axi_wvalid && s_axi_wready) held_data <= &s_axi_wstrb ? s_axi_wdata : JUNK;
        s_axi_bvalid <= axi_writes || s_axi_bvalid && !s_axi_bready;
        s_axi_rvalid <= s_axi_arvalid && s_axi_arready || s_axi_rvalid && !s_axi_rready;
        first_stage <= mem_cs_n ? JUNK : data;
        mem_rdata <= first_stage;
        was_set_up <= PSEL && !PREADY;

        if (rst) control <= 0;
        else if (writes && word == 0) control <= written[1];
        for (int i = 0; i < 24; i++) begin
            if (writes && {word[5:3], rank} == i + 8) operands[32 * i +: 32] <= written;
        end
        if (go) operands <= {y_in, x_in, k_in};
        was_started <= control || go;
        starting <= {starting, (control || go) && !was_started};

`ifndef SYNTHESIS
        if (apb && !was_set_up) $fatal(1, "APB: no setup phase");
        if (wb_answers && wb_stb_i == is_pipelined) $fatal(1, "Wishbone: the strobe is wrong");
        if (s_axi_wvalid && age > 1) $fatal(1, "AXI: data after its handshake");
        if (fault == STOPS && busy) $fatal(1, "the planted stop");
`endif
    end
endmodule
