kernel void k( {
