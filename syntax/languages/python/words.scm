(call function: (identifier) @call)
(call function: (attribute attribute: (identifier) @call))
(class_definition name: (identifier) @class)
(function_definition name: (identifier) @method)
(assignment left: (identifier) @variable)
(parameters (identifier) @parameter)
["if" "elif" "else" "for" "while" "match" "case" "break" "continue" "return" "yield" "raise" "try"
 "except" "finally" "with" "assert" "await" "lambda" "and" "or"] @keyword
