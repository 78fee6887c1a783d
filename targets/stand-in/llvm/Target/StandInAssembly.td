// Stand-in for the classes that say how instructions are printed, parsed and swapped for others.

class AsmWriter {
  string AsmWriterClassName = "InstPrinter";
  int Variant = 0; // Which side of {first|second} it prints.
  int PassSubtarget = 0;
}

class AsmParser {
  bit HasMnemonicFirst = 1;
  bit ReportMultipleNearMisses = 0;
  bit ShouldEmitMatchRegisterName = 1;
  bit ShouldEmitMatchRegisterAltName = 0;
  bit AllowDuplicateRegisterNames = 0;
}

class AsmParserVariant {
  string Name = [{}];
  int Variant = 0;
  string RegisterPrefix = [{}];
  string CommentDelimiter = [{}];

  // These end a token. The first kind is dropped, the second stands alone, and the third starts the next.
  string SeparatorCharacters = ", \t";
  string TokenizingCharacters = "!*[]";
  string BreakCharacters = [{}];
}

def DefaultAsmWriter : AsmWriter {}
def DefaultAsmParser : AsmParser {}
def DefaultAsmParserVariant : AsmParserVariant {}

class AsmOperandClass {
  string Name;
  list<AsmOperandClass> SuperClasses = []<AsmOperandClass>;
}

let Name = "Imm" in
def ImmAsmOperand : AsmOperandClass;

class RegAltNameIndex {}
def NoRegAltName : RegAltNameIndex {}

// It gets its fields in StandInMachine.td.
class Predicate;

class InstAlias<string spelling, dag meaning, int priority = 1, string variant = ""> {
  string AsmString = spelling;
  dag ResultInst = meaning;
  int EmitPriority = priority; // With 0 it is never printed.
  string AsmVariantName = variant;
  list<Predicate> Predicates = []<Predicate>;
  bit UseInstAsmMatchConverter = 1;
}

class MnemonicAlias<string written, string meant, string variant = ""> {
  string FromMnemonic = written;
  string ToMnemonic = meant;
  string AsmVariantName = variant;
  list<Predicate> Predicates = []<Predicate>;
}

class TokenAlias<string written, string meant> { string FromToken = written; string ToToken = meant; }
class PseudoInstExpansion<dag real> { bit isPseudo = 1; dag ResultInst = real; }

class CompressPat<dag long, dag short, list<Predicate> tests = []> {
  dag Input = long;
  dag Output = short;
  bit isCompressOnly = 0;
  list<Predicate> Predicates = tests;
}
