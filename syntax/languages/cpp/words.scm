(call_expression function: (identifier) @call)
(call_expression function: (field_expression field: (_) @call))
(struct_specifier name: (type_identifier) @class body: (_))
(function_declarator declarator: [(identifier) (field_identifier)] @method)
(init_declarator declarator: (identifier) @variable)
(parameter_declaration declarator: (identifier) @parameter)
(conditional_expression "?" @keyword)
["if" "else" "for" "while" "do" "switch" "case" "break" "continue" "return" "goto" "&&" "||"] @keyword
(call_expression function: (qualified_identifier name: (identifier) @call))
(function_declarator declarator: (qualified_identifier name: (identifier) @method))
(class_specifier name: (type_identifier) @class body: (_))
(new_expression type: (type_identifier) @new)
["throw" "try" "catch" "delete"] @keyword
