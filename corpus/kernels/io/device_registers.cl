/* SPDX-License-Identifier: MIT */

/* Memory that a device or the host changes behind the kernel's back: each access must be made. */

/*!
[config]
name: io device_registers

[test]
name: read_timer
kernel_name: read_timer
global_size: 2 0 0
arg_in: 1 buffer uint[2] 0x89abcdef 0x1234567
arg_out: 0 buffer ulong[2] 0x123456789abcdf0 0x123456789abcdf0

[test]
name: start_transfer
kernel_name: start_transfer
global_size: 2 0 0
arg_in: 0 buffer uint[8] 7 7 7 0x10 9 9 9 0x21
arg_in: 2 uint 0x4000
arg_in: 3 uint 96
arg_out: 0 buffer uint[8] 1 0x4000 96 0x10 1 0x4000 96 0x21
arg_out: 1 buffer uint[2] 0x11 0x20

[test]
name: drain
kernel_name: drain
global_size: 1 0 0
arg_in: 1 buffer uint[1] 0x9e3779b9
arg_in: 2 uint 3
arg_out: 0 buffer uint[1] 0xecef1b79
!*/

/* A 64-bit counter in two words. The high one is read again, in case the low one has wrapped. */
kernel void read_timer(global ulong *out, volatile global uint *timer)
{
   uint high = timer[1], low = timer[0];
   uint again = timer[1];
   if (again != high)
      low = 0;
   out[get_global_id(0)] = ((ulong)again << 32 | low) + (high & 1);
}

typedef struct {
   uint command, address, length, status;
} channel;

/* Resets a channel, sets it up and starts it. */
kernel void start_transfer(volatile global channel *channels, global uint *errors, uint address,
                           uint length)
{
   volatile global channel *own = &channels[get_global_id(0)];
   own->command = 0;
   own->address = address;
   own->length = length;
   own->command = 1;
   errors[get_global_id(0)] = own->status ^ own->command;
}

/* Each read of the port gives the next word. */
kernel void drain(global uint *out, volatile global uint *port, uint count)
{
   uint sum = *port;
   sum = sum * 31 + *port;
   for (uint i = 0; i < (count & 7); i++)
      sum = sum * 31 + *port;
   out[get_global_id(0)] = sum;
}
