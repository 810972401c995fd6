bot$(if $(filter Windows_NT,$(OS)),.exe): $(wildcard *.cpp *.hpp leitai/*.hpp)
	$(CXX) -std=c++17 -O2 -Wall -Wextra $(CXXFLAGS) -o $@ $(filter %.cpp,$^)
