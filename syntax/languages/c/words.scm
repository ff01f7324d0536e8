(call_expression function: (identifier) @call)
(call_expression function: (field_expression field: (_) @call))
(struct_specifier name: (type_identifier) @class body: (_))
(function_declarator declarator: [(identifier) (field_identifier)] @method)
(init_declarator declarator: (identifier) @variable)
(parameter_declaration declarator: (identifier) @parameter)
(conditional_expression "?" @keyword)
["if" "else" "for" "while" "do" "switch" "case" "break" "continue" "return" "goto" "&&" "||"] @keyword
