// Stand-in for the classes that say how instructions are encoded. The bits are in a field Inst, which a target declares.

class InstructionEncoding {
  int Size = ?; // In bytes.
  list<Predicate> Predicates = []<Predicate>;

  // Encodings compete only within one namespace. A method decodes all operands in C++.
  string DecoderNamespace = [{}];
  string DecoderMethod = [{}];
  bit hasCompleteDecoder = 1;
}

class EncodingByHwMode<list<HwMode> modes, list<InstructionEncoding> encodings>
    : HwModeSelect<modes, !size(encodings)> {
  list<InstructionEncoding> Objects = encodings;
}

// Operators of an Inst that is a dag, for instructions of many lengths.
foreach name = ["ascend", "descend", "operand", "slice"] in
  def name;
