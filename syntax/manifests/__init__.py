"""What the manifests of build tools say about a package, such as package.json and pom.xml."""
