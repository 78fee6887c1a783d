// A stand-in for LLVM's headers, so that the example opens on a machine without LLVM.
// It has the names and fields that instruction selection reads, in the form of LLVM 22, and nothing else.
// Real targets use LLVM's own headers.

include "llvm/CodeGen/ValueTypes.td"
include "llvm/Target/StandInAssembly.td"
include "llvm/Target/StandInMachine.td"
include "llvm/Target/StandInDescriptors.td"
include "llvm/Target/StandInCalls.td"
include "llvm/Target/StandInSchedule.td"
include "llvm/Target/StandInNodes.td"
include "llvm/Target/StandInPatterns.td"
include "llvm/IR/Intrinsics.td"
include "llvm/Target/StandInGlobalISel.td"
