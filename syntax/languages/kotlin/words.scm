(call_expression . (identifier) @call)
(call_expression . (navigation_expression (identifier) @call .))
(class_declaration name: (identifier) @class)
(object_declaration name: (identifier) @class)
(function_declaration name: (identifier) @method)
(variable_declaration . (identifier) @variable)
(parameter . (identifier) @parameter)
["if" "else" "for" "while" "do" "when" "return" "throw" "try" "catch" "finally" "&&" "||" "?:" "!!"] @keyword
