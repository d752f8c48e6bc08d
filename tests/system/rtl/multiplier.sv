// k·(x, y) on P-256 in 512 cycles, by the complete formulas of Renes, Costello and Batina. No real circuit.
module multiplier (
    input  logic         clk, rst, start, jacobian, loses_a_bit,
    input  logic [255:0] k, x, y,
    output logic         busy,
    output logic [255:0] x1, y1, z1
);
`ifdef SYNTHESIS
    assign {busy, x1, y1, z1} = {start, x, y, k};
`else
    `include "curve.svh"

    logic [255:0] b[1];
    initial $readmemh("b.hex", b);

    function automatic [255:0] mac(input [255:0] u, v, w);
        mac = 256'((512'(u) * 512'(v) + 512'(w)) % 512'(P));
    endfunction

    logic [8:0] step;
    always @(posedge clk) begin
        logic [255:0] x2, y2, z2, xx, zz, xy, xz, yz, b3, t, u, v, w;
        if (rst || start) begin
            busy <= !rst;
            step <= 511;
            {x1, y1, z1} <= {256'd0, 256'd1, 256'd0};
        end else if (busy) begin
            {x2, y2, z2} = step[0] ? {x1, y1, z1} : k[step[8:1]] ? {x, y, 256'd1} : {256'd0, 256'd1, 256'd0};
            xx = mac(x1, x2, 0);
            zz = mac(z1, z2, 0);
            xy = mac(x1, y2, mac(x2, y1, 0));
            xz = mac(x1, z2, mac(x2, z1, 0));
            yz = mac(y1, z2, mac(y2, z1, 0));
            b3 = mac(3, b[0], 0);
            t = mac(A, xz, mac(b3, zz, 0));
            u = mac(y1, y2, P - t);
            t = mac(y1, y2, t);
            v = mac(A, mac(3, zz, xx), mac(b3, xz, 0));
            w = mac(3, xx, mac(A, zz, 0));
            x2 = mac(xy, u, mac(P - yz, v, 0));
            y2 = mac(w, v, mac(t, u, 0));
            z2 = mac(yz, t, mac(xy, w, 0));
            if (step == 0 && jacobian) {x2, y2} = {mac(x2, z2, 0), mac(y2, mac(z2, z2, 0), 0)};
            x1 <= x2 ^ 256'(loses_a_bit && step == 100);
            y1 <= y2;
            z1 <= z2;
            step <= step - 1;
            busy <= step != 0;
        end
    end
`endif
endmodule
