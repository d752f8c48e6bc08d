localparam [255:0] P = 256'hffffffff_00000001_00000000_00000000_00000000_ffffffff_ffffffff_ffffffff;
localparam [255:0] A = P - 3;
