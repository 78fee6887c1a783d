// Stand-in for the classes of calling conventions. Each action is tried in turn until one places the value.

class CCAction;

class CallingConv<list<CCAction> steps> {
  list<CCAction> Actions = steps;
  bit Entry = false;
  bit Custom = false;
}

// Tests, which guard another action.
class CCPredicateAction<CCAction guarded> : CCAction { CCAction SubAction = guarded; }
class CCIfType<list<ValueType> types, CCAction guarded> : CCPredicateAction<guarded> { list<ValueType> VTs = types; }

class CCPromoteToType<ValueType wider> : CCAction { ValueType DestTy = wider; }
class CCAssignToStack<int bytes, int alignment> : CCAction { int Size = bytes; int Align = alignment; }

// These take the first register that is free. A tuple has no def, so it is given by name.
class CCAssignToReg<list<Register> choices> : CCAction { list<Register> RegList = choices; }
class CCAssignToRegTuple<list<string> choices> : CCAction { list<string> RegList = choices; }
class CCAssignToRegWithShadow<list<Register> choices, list<Register> alsoTaken> : CCAction {
  list<Register> RegList = choices;
  list<Register> ShadowRegList = alsoTaken;
}
