// Stand-in for the classes that turn all defs of one class into a C++ enum or table.

class GenericEnum { string FilterClass; string NameField; string ValueField; }

class GenericTable {
  string FilterClass;
  string FilterClassField;
  string CppTypeName = FilterClass;
  list<string> Fields;
  list<string> PrimaryKey;
  string PrimaryKeyName;
  bit PrimaryKeyEarlyOut = false;
}

// A further way to search a table.
class SearchIndex { GenericTable Table; list<string> Key; bit EarlyOut = false; }
