<?xml version='1.0' encoding='UTF-8'?>
<!DOCTYPE coverage SYSTEM 'http://cobertura.sourceforge.net/xml/coverage-04.dtd'>
<coverage line-rate="0.8571428571428571" function-rate="1.0" branch-rate="0.5" lines-covered="6" lines-valid="7" functions-covered="3" functions-valid="3" branches-covered="3" branches-valid="6" complexity="0.0" timestamp="1799074849" version="gcovr 5.2">
  <sources>
    <source>.</source>
  </sources>
  <packages>
    <package name="src" line-rate="0.8333333333333334" function-rate="1.0" branch-rate="0.5" complexity="0.0">
      <classes>
        <class name="rules_c" filename="src/rules.c" line-rate="0.8333333333333334" branch-rate="0.5" complexity="0.0">
          <methods/>
          <lines>
            <line number="1" hits="1" branch="false"/>
            <line number="2" hits="1" branch="false"/>
            <line number="5" hits="1" branch="false"/>
            <line number="6" hits="1" branch="true" condition-coverage="50% (1/2)">
              <conditions>
                <condition number="0" type="jump" coverage="50%"/>
              </conditions>
            </line>
            <line number="7" hits="0" branch="false"/>
            <line number="9" hits="1" branch="false"/>
          </lines>
        </class>
      </classes>
    </package>
    <package name="tests" line-rate="1.0" function-rate="1.0" branch-rate="0.5" complexity="0.0">
      <classes>
        <class name="check_c" filename="tests/check.c" line-rate="1.0" branch-rate="0.5" complexity="0.0">
          <methods/>
          <lines>
            <line number="3" hits="1" branch="true" condition-coverage="50% (2/4)">
              <conditions>
                <condition number="0" type="jump" coverage="50%"/>
              </conditions>
            </line>
          </lines>
        </class>
      </classes>
    </package>
  </packages>
</coverage>
