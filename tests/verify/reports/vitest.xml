<?xml version="1.0" ?>
<!DOCTYPE coverage SYSTEM "http://cobertura.sourceforge.net/xml/coverage-04.dtd">
<coverage lines-valid="9" lines-covered="7" line-rate="0.7777" branches-valid="3" branches-covered="2" branch-rate="0.6666" timestamp="1799074848314" complexity="0" version="0.1">
  <sources>
    <source>/home/runner/work/shop/shop</source>
  </sources>
  <packages>
    <package name="main" line-rate="0.7777" branch-rate="0.6666">
      <classes>
        <class name="rules.ts" filename="src/rules.ts" line-rate="0.7777" branch-rate="0.6666">
          <methods>
            <method name="fits" hits="1" signature="()V">
              <lines>
                <line number="1" hits="1"/>
              </lines>
            </method>
            <method name="fee" hits="1" signature="()V">
              <lines>
                <line number="5" hits="1"/>
              </lines>
            </method>
          </methods>
          <lines>
            <line number="1" hits="1" branch="true" condition-coverage="100% (1/1)"/>
            <line number="2" hits="1" branch="false"/>
            <line number="3" hits="1" branch="false"/>
            <line number="5" hits="1" branch="true" condition-coverage="100% (1/1)"/>
            <line number="6" hits="1" branch="true" condition-coverage="0% (0/1)"/>
            <line number="7" hits="0" branch="false"/>
            <line number="8" hits="0" branch="false"/>
            <line number="9" hits="1" branch="false"/>
            <line number="10" hits="1" branch="false"/>
          </lines>
        </class>
      </classes>
    </package>
  </packages>
</coverage>
