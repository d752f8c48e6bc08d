obusim_library(parametric PUBLIC obusim_glas)
