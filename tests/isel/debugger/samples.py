"""Logs of our own writing, in the forms that LLVM prints."""

WHOLE_LOG = """\
=== sum
Initial selection DAG: %bb.0 'sum:entry'
SelectionDAG has 12 nodes:
  t0: ch,glue = EntryToken
  t2: i32,ch = CopyFromReg t0, Register:i32 %0
  t6: i32,ch = load<(load (s32) from %ir.cell)> t0, t2, undef:i32
      t8: i32 = mul nsw t6, Constant:i32<4>
    t9: i32 = add nuw nsw t8, t2, sum.c:3:12
  t11: ch,glue = CopyToReg t6:1, Register:i32 $r1, t9
  t12: ch = KiteISD::RET t11, Register:i32 $r1, t11:1


Combining: t8: i32 = mul nsw t6, Constant:i32<4>
Creating new node: t14: i32 = shl t6, Constant:i32<2>
Optimized legalized selection DAG: %bb.0 'sum:entry'
SelectionDAG has 12 nodes:
  t0: ch,glue = EntryToken
  t2: i32,ch = CopyFromReg t0, Register:i32 %0
  t6: i32,ch = load<(load (s32) from %ir.cell)> t0, t2, undef:i32
      t14: i32 = shl t6, Constant:i32<2>
    t9: i32 = add nuw nsw t14, t2, sum.c:3:12
  t11: ch,glue = CopyToReg t6:1, Register:i32 $r1, t9
  t12: ch = KiteISD::RET t11, Register:i32 $r1, t11:1


===== Instruction selection begins: %bb.0 'entry'

ISEL: Starting selection on root node: t9: i32 = add nuw nsw t14, t2
ISEL: Starting pattern match
  Initial Opcode index to 412
  Match failed at index 415
  Continuing at 440
  Morphed node: t9: i32 = ADD nuw nsw t14, t2
ISEL: Match complete!

===== Instruction selection ends:
Selected selection DAG: %bb.0 'sum:entry'
SelectionDAG has 12 nodes:
  t0: ch,glue = EntryToken
  t2: i32,ch = CopyFromReg t0, Register:i32 %0
  t6: i32,ch = LW<Mem:(load (s32) from %ir.cell)> t2, TargetConstant:i32<0>, t0
      t14: i32 = SLLI t6, TargetConstant:i32<2>
    t9: i32 = ADD nuw nsw t14, t2
  t11: ch,glue = CopyToReg t6:1, Register:i32 $r1, t9
  t12: ch = RET Register:i32 $r1, t11, t11:1


Total amount of phi nodes to update: 0
  %2:gpr = ADD %0:gpr, %1:gpr
"""

FAILURE = """\
LLVM ERROR: Cannot select: 0x55aa01: i32 = KiteISD::TWIST 0x55aa02, 0x55aa02, Constant:i32<3>
  0x55aa02: i32,ch = load<(volatile load (s8) from @table + 1, align 2), sext from i8> 0x55aa09:1, 0x55aa03, undef:i32
    0x55aa03: i32 = KiteISD::WRAP TargetGlobalAddress:i32<ptr @table> + 1 [TF=2]
      0x55aa04: i32 = TargetGlobalAddress<ptr @table> + 1 [TF=2]
    0x55aa05: i32 = undef
  0x55aa02: i32,ch = load<(volatile load (s8) from @table + 1, align 2), sext from i8> 0x55aa09:1, 0x55aa03, undef:i32
  0x55aa06: i32 = Constant<3>
In function: twist
PLEASE submit a bug report and include the crash backtrace.
 #0 0x00007f7152eb8786 llvm::sys::PrintStackTrace(llvm::raw_ostream&, int)
"""

INTRINSIC_FAILURE = "fatal error: error in backend: Cannot select: intrinsic %llvm.kite.twist\n"

ODD_NODES = """\
t0: ch = EntryToken
t1: v4i32 = vector_shuffle<0,u,5,1> undef:v4i32, poison:v4i32
t2: i32 = sign_extend_inreg # D:1 OpaqueConstant:i32<70000>, ValueType:ch:i8
t3: i1 = setcc [ORD=3] [ID=7] # D:0 t2, MOV0:i32,i32, setult:ch
t4: ch = brcond t0, t3, BasicBlock:ch<for.body 0x55aa10>, my dir/it's.c:4:2 @[ main.c:9:1 ]
t5: ch,glue = KiteISD::CALL t4, TargetExternalSymbol:i32'odd, name' [TF=1], RegisterMask:Untyped
t6: i64 = addrspacecast[0 -> 3] FrameIndex:i32<-1>
t7: i32,ch = store<(store (s16) into %ir."a>b", addrspace 3), trunc to i16, <post-inc>> t5, t2, t6, Constant:i32<2>
t8: f32 = fadd nnan contract ConstantFP:f32<1.500000e+00>, ConstantFP:f16<APFloat(15360)>
t9: i32 = <<Unknown Target Node #412>> TargetConstantPool:i32<<2 x i32> <i32 1, i32 2>> 0, Register:i32 $noreg
t10: i32,ch = AtomicCmpSwap<(load store syncscope("one") acq_rel acquire (s32) on %ir.p)> t7:1, t6, t2, t9
t11: i32 = llvm.kite.twist TargetConstant:i32<9>, t10
"""

ALL = (WHOLE_LOG, FAILURE, INTRINSIC_FAILURE, ODD_NODES)
